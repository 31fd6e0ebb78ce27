partrun_sources = files(
  'partrun/cancel.c', 'partrun/common.c', 'partrun/history.c', 'partrun/logs.c', 'partrun/main.c',
  'partrun/notify.c', 'partrun/prune.c', 'partrun/report.c', 'partrun/response.c',
  'partrun/run.c', 'partrun/settings.c',
  'partrun/status.c', 'partrun/wait.c')
keeper_sources = files('keeper/main.c')
call_sources = files('call/main.c')
reference_sources = files('reference/main.c')
