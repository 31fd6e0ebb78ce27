pipe = declare_dependency(
  link_with: static_library('pipe',
    'backlog.c', 'chutes.c', 'dealer.c', 'dialect.c', 'framing.c', 'head.c', 'hopper.c', 'marks.c', 'row.c',
    'search.c', 'splitter.c', 'title.c',
    dependencies: [dimension, threads]),
  dependencies: [dimension, threads])
