units = {'manifest': source}
