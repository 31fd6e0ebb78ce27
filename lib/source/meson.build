source = declare_dependency(
  link_with: static_library('source',
    'batcher.c', 'inlet.c', 'ledger.c', 'manifest.c', 'shares.c', 'vault.c',
    dependencies: [engine, loop, dimension, xxhash]),
  dependencies: [engine, loop, dimension])
