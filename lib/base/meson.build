lib_sources += files(
  'cpu.c',
  'memory.c',
  'message.c',
  'status.c',
)
