call = declare_dependency(
  link_with: static_library('call', 'host.c', include_directories: lib_root),
  include_directories: lib_root, dependencies: cc.find_library('dl'))

# The manual's example, so that it is linted with the header where an installed one would be found.
shared_module('logic', meson.project_source_root() / 'docs/examples/call/logic.c',
  dependencies: sqlite, build_by_default: false)

install_headers('partrun.h')
import('pkgconfig').generate(name: 'partrun', description: 'The header for functions that partrun calls',
  install_dir: get_option('datadir') / 'pkgconfig')
