dimension = declare_dependency(
  link_with: static_library('dimension',
    'allocation.c', 'cross.c', 'dimension.c', 'input.c', 'list.c', 'number.c', 'range.c', 'refusal.c',
    'repeats.c', 'span.c', 'stream.c', 'weight.c',
    dependencies: [base, libcsv, xxhash]),
  dependencies: [base, libcsv, xxhash])
