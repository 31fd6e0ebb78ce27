units = {'frame': display, 'scene': display}
