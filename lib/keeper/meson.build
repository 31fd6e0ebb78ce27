# The C library alone: a thousand keepers must start quickly and stay small.
keeper = declare_dependency(
  link_with: static_library('keeper',
    'channel.c', 'keeper.c', 'notify.c', 'spawn.c', 'tree.c',
    include_directories: lib_root),
  include_directories: lib_root)
