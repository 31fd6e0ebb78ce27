flow = declare_dependency(
  link_with: static_library('flow', 'dag.c', 'definition.c', dependencies: tm1),
  dependencies: tm1)
