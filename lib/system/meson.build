lib_sources += files(
  'events.c',
  'formula.c',
  'interaction.c',
  'lifecycle.c',
  'model.c',
  'queries.c',
  'settings.c',
  'state.c',
  'stepping.c',
)
