project('partrun', 'c',
  version: '0.1.0',
  license: 'MIT',
  meson_version: '>=0.59',
  default_options: ['c_std=gnu11', 'buildtype=debugoptimized', 'warning_level=2'])

cc = meson.get_compiler('c')
add_project_arguments(
  '-D_GNU_SOURCE', '-D_FILE_OFFSET_BITS=64', '-DPARTRUN_VERSION="@0@"'.format(meson.project_version()),
  '-Wshadow', '-Wstrict-prototypes', '-Wmissing-prototypes', '-Wformat=2', '-Wvla',
  language: 'c')

threads = dependency('threads')
glib = dependency('glib-2.0', version: '>=2.58')
sqlite = dependency('sqlite3', version: '>=3.26')
jansson = dependency('jansson')
xxhash = declare_dependency(compile_args: '-DXXH_INLINE_ALL=',
  dependencies: dependency('libxxhash').partial_dependency(compile_args: true, includes: true))
# These two ship no pkg-config file.
iniparser = cc.find_library('iniparser')
libcsv = cc.find_library('csv')

# Loading these takes a sixth of a short run, so they are linked in where the system has their archives.
archives = []
has_archives = get_option('archives') and get_option('b_sanitize') == 'none'
foreach name : ['glib-2.0', 'pcre2-8', 'sqlite3', 'jansson', 'iniparser', 'csv']
  archives += cc.find_library(name, static: true, required: false)
  has_archives = has_archives and archives[-1].found()
endforeach
if has_archives
  archived = declare_dependency(dependencies: [archives, threads, cc.find_library('m'), cc.find_library('dl')])
  glib = declare_dependency(dependencies: [glib.partial_dependency(compile_args: true), archived])
  sqlite = sqlite.partial_dependency(compile_args: true)
  jansson = jansson.partial_dependency(compile_args: true)
  iniparser = []
  libcsv = []
endif

subdir('lib')
subdir('cmd')

# Declared here so that they stand side by side at the top of the build folder, where they run in place.
executable('partrun', partrun_sources, dependencies: report, install: true)
# Linked statically where it can be, a keeper starts in half the time.
keeper_is_static = get_option('b_sanitize') == 'none' and cc.links('int main(void) { return 0; }', args: '-static')
executable('partrun-keeper', keeper_sources, dependencies: keeper,
  c_args: keeper_args, link_args: keeper_args + (keeper_is_static ? ['-static'] : []), install: true)
executable('partrun-call', call_sources, dependencies: call, install: true)
write_reference = executable('partrun-reference', reference_sources, dependencies: reference)

subdir('docs')
subdir('tests')
