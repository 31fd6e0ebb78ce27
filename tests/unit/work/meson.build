work_fixture = declare_dependency(sources: files('fixture.c'), dependencies: work)
units = {'commands': work_fixture, 'scripts': work_fixture, 'parameters': work_fixture, 'file_names': work_fixture}
