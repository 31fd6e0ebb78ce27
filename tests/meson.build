subdir('fuzz')

cmocka = dependency('cmocka', required: false)
if not cmocka.found()
  subdir_done()
endif

foreach folder : ['base', 'dimension', 'settings', 'work', 'engine', 'source', 'executor', 'http', 'tm1', 'flow',
                  'pipe', 'display', 'output', 'report']
  # Each folder sets `units`: a test program's name, and what it links.
  units = {}
  subdir('unit' / folder)
  foreach name, needs : units
    program = executable('test_' + name, 'unit' / folder / 'test_' + name + '.c',
      dependencies: [cmocka, needs], build_by_default: false)
    test(name, program, protocol: 'tap', env: {'CMOCKA_MESSAGE_OUTPUT': 'TAP'}, timeout: 120)
  endforeach
endforeach
