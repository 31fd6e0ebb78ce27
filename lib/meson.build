lib_root = include_directories('.')

# Each folder may include only those before it.
subdir('base')
subdir('dimension')
subdir('settings')
subdir('work')
