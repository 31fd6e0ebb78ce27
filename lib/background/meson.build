background = declare_dependency(
  link_with: static_library('background', 'await.c', 'detach.c', 'dispatcher.c', dependencies: store),
  dependencies: store)
