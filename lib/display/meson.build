display = declare_dependency(
  link_with: static_library('display', 'frame.c', 'pane.c', 'pipeline.c', 'scene.c', dependencies: engine),
  dependencies: engine)
