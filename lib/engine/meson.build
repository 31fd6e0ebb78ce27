engine = declare_dependency(
  link_with: static_library('engine', 'backoff.c', 'engine.c', 'limit.c', 'moves.c', 'task.c', 'verdict.c',
    dependencies: settings),
  dependencies: settings)
