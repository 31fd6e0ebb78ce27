work = declare_dependency(
  link_with: static_library('work',
    'arguments.c', 'excerpt.c', 'glossary.c', 'interpreter.c', 'members.c', 'parameters.c', 'path.c',
    'placeholder.c', 'room.c', 'scope.c', 'script.c', 'template.c', 'value.c', 'variables.c', 'work.c',
    dependencies: [base, jansson]),
  dependencies: [base, jansson])
