engine = declare_dependency(
  link_with: static_library('engine', 'aftermath.c', 'backoff.c', 'engine.c', 'limit.c', 'moves.c', 'task.c',
    dependencies: settings),
  dependencies: settings)
