pipe = declare_dependency(dependencies: [loop, settings, xxhash])
