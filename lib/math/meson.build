fast_sources += files(
  'elementary.c',
  'extra.c',
  'roots.c',
  'state.c',
)
