engine = declare_dependency(
  link_with: static_library('engine', 'backoff.c', 'engine.c', 'task.c', dependencies: settings),
  dependencies: settings)
