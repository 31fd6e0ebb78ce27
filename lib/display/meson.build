display = declare_dependency(dependencies: engine)
