compact_sources += files(
  'arguments.c',
  'frame.c',
  'impulses.c',
  'outcome.c',
  'scene.c',
)
