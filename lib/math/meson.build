lib_sources += files(
  'elementary.c',
  'roots.c',
  'state.c',
)
