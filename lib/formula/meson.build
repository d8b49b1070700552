lib_sources += files(
  'builder.c',
  'layout.c',
  'names.c',
  'parse.c',
  'tokens.c',
)
