call = declare_dependency(
  link_with: static_library('call', 'host.c', include_directories: lib_root),
  include_directories: lib_root, dependencies: cc.find_library('dl'))

install_headers('partrun.h')
import('pkgconfig').generate(name: 'partrun', description: 'The header for functions that partrun calls',
  install_dir: get_option('datadir') / 'pkgconfig')
