share = get_option('datadir')

foreach shell, path : {
  'bash': 'bash-completion/completions/partrun',
  'zsh': 'zsh/site-functions/_partrun',
  'fish': 'fish/vendor_completions.d/partrun.fish',
}
  custom_target(shell + ' completion', output: import('fs').name(path), command: [write_reference, shell],
    capture: true, install: true, install_dir: share / import('fs').parent(path))
endforeach

scdoc = find_program('scdoc')
foreach page : ['partrun.1', 'partrun.ini.5', 'partrun-protocol.7']
  markup = custom_target(page + ' source', input: 'man' / page + '.scd', output: page + '.scd',
    command: [write_reference, 'page', '@INPUT@'], capture: true)
  custom_target(page, input: markup, output: page, command: scdoc, feed: true, capture: true,
    install: true, install_dir: get_option('mandir') / 'man' + page.split('.')[-1])
endforeach

install_subdir(meson.current_source_dir(), install_dir: share / 'doc/partrun', exclude_files: 'meson.build',
  exclude_directories: 'man')
install_subdir('../settings', install_dir: share / 'doc/partrun')
install_data('../README.md', '../CHANGELOG.md', '../LICENSE', install_dir: share / 'doc/partrun')
