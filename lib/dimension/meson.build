dimension = declare_dependency(
  link_with: static_library('dimension',
    'allocation.c', 'cross.c', 'dimension.c', 'directive.c', 'export.c', 'header.c', 'hierarchy.c',
    'input.c', 'list.c', 'number.c', 'range.c', 'refusal.c', 'repeats.c', 'rows.c', 'span.c', 'stream.c',
    'table.c', 'totals.c', 'weight.c', 'where.c',
    dependencies: [base, libcsv, xxhash]),
  dependencies: [base, libcsv, xxhash])
