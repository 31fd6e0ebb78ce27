sample_settings = declare_dependency(
  compile_args: '-DSAMPLE_SETTINGS="@0@"'.format(meson.project_source_root() / 'settings' / 'partrun.ini'))

units = {
  'command_line': settings,
  'option_table': [settings, sample_settings],
  'saved_options': settings,
  'settings_files': settings,
}
