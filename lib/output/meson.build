output = declare_dependency(
  link_with: static_library('output',
    'archive.c', 'capture.c', 'draft.c', 'jsonl.c', 'log.c', 'output.c', 'parcel.c', 'printer.c', 'sink.c',
    'spool.c',
    dependencies: [store, executor, display]),
  dependencies: [store, executor, display])
