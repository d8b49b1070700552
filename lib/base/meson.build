compact_sources += files(
  'cpu.c',
  'failure.c',
  'memory.c',
  'monitor.c',
  'status.c',
)
