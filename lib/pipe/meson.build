pipe = declare_dependency(
  link_with: static_library('pipe',
    'chutes.c', 'dealer.c', 'head.c', 'hopper.c', 'marks.c', 'row.c', 'splitter.c',
    dependencies: [dimension, threads]),
  dependencies: [dimension, threads])
