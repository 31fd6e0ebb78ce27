base = declare_dependency(
  link_with: static_library('base',
    'cgroup.c', 'cpus.c', 'duration.c', 'error.c', 'fd.c', 'json.c', 'name.c', 'programs.c', 'scratch.c',
    'show.c', 'signals.c', 'strlist.c', 'text.c',
    include_directories: lib_root, dependencies: [glib, jansson]),
  include_directories: lib_root, dependencies: [glib, jansson])
