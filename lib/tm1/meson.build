tm1 = declare_dependency(
  link_with: static_library('tm1', 'tm1.c', dependencies: http),
  dependencies: http)
