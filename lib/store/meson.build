store = declare_dependency(
  link_with: static_library('store',
    'batch.c', 'counters.c', 'db.c', 'ending.c', 'environment.c', 'glance.c', 'jobs.c', 'journal.c',
    'locks.c', 'logs.c', 'lookout.c', 'messages.c', 'network.c', 'pages.c', 'past.c', 'prune.c', 'queues.c',
    'response.c', 'runs.c', 'schema.c', 'store.c', 'timeline.c', 'traffic.c', 'views.c',
    dependencies: [source, sqlite, xxhash]),
  dependencies: [source, sqlite])
