runner = declare_dependency(
  link_with: static_library('runner',
    'attempt.c', 'dealing.c', 'dealing_options.c', 'execute.c', 'executors.c', 'feed.c', 'graph.c',
    'graph_plan.c', 'graph_result.c', 'job.c', 'library.c', 'main_row.c', 'mixed.c', 'phase.c', 'plan.c',
    'plan_checks.c', 'prepare.c', 'progress.c', 'steps.c', 'stop.c', 'surroundings.c', 'tally.c', 'tasks.c',
    dependencies: [output, background, flow, pipe]),
  dependencies: [output, background, flow, pipe])
