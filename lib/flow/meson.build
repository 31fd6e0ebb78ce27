flow = declare_dependency(dependencies: tm1)
