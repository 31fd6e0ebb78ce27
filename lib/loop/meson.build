loop = declare_dependency(
  link_with: static_library('loop', 'loop.c', 'shuttle.c', dependencies: [base, threads]),
  dependencies: [base, threads])
