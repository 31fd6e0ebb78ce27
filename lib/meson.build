lib_root = include_directories('.')

# Each folder may include only those before it.
foreach folder : ['keeper', 'call', 'base', 'loop', 'dimension', 'settings', 'reference',
                  'work', 'engine', 'source', 'store',
                  'background', 'executor', 'http', 'tm1', 'flow', 'pipe', 'display', 'output', 'runner', 'present', 'report']
  subdir(folder)
endforeach
