executor = declare_dependency(
  link_with: static_library('executor',
    'brood.c', 'cause.c', 'link.c', 'outbox.c', 'pipes.c', 'process.c', 'report.c',
    dependencies: [engine, loop, work, keeper]),
  dependencies: [engine, loop, work, keeper])
