units = {'frames': executor, 'placement': executor, 'report': executor, 'vigil': executor}
