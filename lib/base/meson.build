base = declare_dependency(
  link_with: static_library('base',
    'cpus.c',
    'duration.c',
    'error.c', 'text.c',
    include_directories: lib_root, dependencies: glib),
  include_directories: lib_root, dependencies: glib)
