executor = declare_dependency(
  link_with: static_library('executor',
    'brood.c', 'cause.c', 'cluster.c', 'frames.c', 'local.c', 'outbox.c', 'pipes.c', 'placement.c', 'process.c', 'pump.c',
    'remote.c', 'report.c', 'srun.c', 'srun_options.c', 'tether.c', 'thread.c',
    dependencies: [engine, loop, work, keeper]),
  dependencies: [engine, loop, work, keeper])
