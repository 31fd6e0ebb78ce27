units = {'dealer': pipe, 'head': pipe, 'splitter': pipe}
