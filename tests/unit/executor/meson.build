units = {'frames': executor, 'placement': executor, 'report': executor}
