tm1 = declare_dependency(
  link_with: static_library('tm1', 'collection.c', 'executions.c', 'instance.c', 'members.c', 'name.c', 'python_ini.c',
    'reply.c', 'section.c', 'session.c', 'signature.c', 'tm1.c', 'verdict.c', dependencies: [dimension, http]),
  dependencies: [dimension, http])
