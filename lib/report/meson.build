report = declare_dependency(
  link_with: static_library('report',
    'balance.c', 'chain.c', 'counters.c', 'course.c', 'failures.c', 'headline.c', 'lanes.c', 'look.c',
    'messages.c', 'order.c', 'page.c', 'replay.c', 'report.c', 'slowest.c', 'trend.c',
    dependencies: present),
  dependencies: present)
