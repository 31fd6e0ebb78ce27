work = declare_dependency(
  link_with: static_library('work',
    'arguments.c', 'body.c', 'escape.c', 'fingerprint.c', 'glossary.c', 'interpreter.c', 'media.c',
    'members.c', 'parameters.c', 'path.c', 'placeholder.c', 'request.c', 'room.c', 'scope.c', 'script.c',
    'template.c', 'value.c', 'variables.c', 'work.c',
    dependencies: settings),
  dependencies: settings)
