# The C library alone: a thousand keepers must start quickly and stay small.
# It has one thread, and ThreadSanitizer would turn its vfork into a fork.
keeper_args = ['-fno-sanitize=thread']
keeper = declare_dependency(
  link_with: static_library('keeper',
    'anchor.c', 'channel.c', 'keeper.c', 'node.c', 'notify.c', 'self.c', 'spawn.c', 'spout.c', 'tree.c',
    c_args: keeper_args, include_directories: lib_root),
  include_directories: lib_root)
