units = {'schedule': flow, 'task_file': flow}
