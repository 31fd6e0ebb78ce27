project('partrun', 'c',
  version: '0.1.0',
  license: 'MIT',
  meson_version: '>=0.58',
  default_options: ['c_std=gnu11', 'buildtype=debugoptimized', 'warning_level=2'])

cc = meson.get_compiler('c')
add_project_arguments(
  '-D_GNU_SOURCE', '-D_FILE_OFFSET_BITS=64',
  '-Wshadow', '-Wstrict-prototypes', '-Wmissing-prototypes', '-Wformat=2', '-Wvla',
  language: 'c')

threads = dependency('threads')
glib = dependency('glib-2.0', version: '>=2.56')
sqlite = dependency('sqlite3', version: '>=3.26')
jansson = dependency('jansson')
xxhash = dependency('libxxhash')
# These two ship no pkg-config file.
iniparser = cc.find_library('iniparser')
libcsv = cc.find_library('csv')

subdir('lib')
subdir('cmd')
subdir('tests')
