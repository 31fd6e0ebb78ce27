reference = declare_dependency(
  link_with: static_library('reference', 'completions.c', 'pages.c', dependencies: settings),
  dependencies: settings)
