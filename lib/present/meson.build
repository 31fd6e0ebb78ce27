present = declare_dependency(
  link_with: static_library('present',
    'graph.c', 'history.c', 'logs.c', 'plan.c', 'response.c', 'sheet.c', 'status.c', 'watch.c',
    dependencies: runner),
  dependencies: runner)
