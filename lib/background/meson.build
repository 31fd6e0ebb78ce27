background = declare_dependency(
  link_with: static_library('background', 'await.c', 'detach.c', 'dispatcher.c', 'standing.c',
    dependencies: [keeper, store]),
  dependencies: [keeper, store])
