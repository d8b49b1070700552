compact_sources += files(
  'callbacks.c',
  'check.c',
  'codec.c',
  'fields.c',
  'snapshot.c',
)
