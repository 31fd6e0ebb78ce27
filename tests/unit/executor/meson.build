units = {'report': executor}
