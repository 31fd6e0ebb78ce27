report = declare_dependency(dependencies: present)
