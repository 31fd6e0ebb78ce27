runner = declare_dependency(
  link_with: static_library('runner',
    'attempt.c', 'execute.c', 'feed.c', 'main_row.c', 'phase.c', 'plan.c', 'prepare.c', 'steps.c', 'stop.c',
    'surroundings.c', 'tally.c', 'tasks.c',
    dependencies: output),
  dependencies: output)
