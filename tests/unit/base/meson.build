units = {'cpus': base, 'duration': base}
