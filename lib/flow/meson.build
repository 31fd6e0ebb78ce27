flow = declare_dependency(
  link_with: static_library('flow',
    'binder.c', 'dag.c', 'definition.c', 'expansion.c', 'flow.c', 'json_file.c', 'json_head.c', 'result.c',
    'roster.c', 'schedule.c', 'sketch.c', 'slip.c', 'stages.c', 'text_file.c', 'words.c',
    dependencies: tm1),
  dependencies: tm1)
