fast_sources += files(
  'model.c',
  'stepping.c',
)
compact_sources += files(
  'events.c',
  'forces.c',
  'formula.c',
  'interaction.c',
  'lifecycle.c',
  'methods.c',
  'queries.c',
  'reports.c',
  'settings.c',
  'state.c',
  'surfaces.c',
)
