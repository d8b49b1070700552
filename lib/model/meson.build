lib_sources += files(
  'dynamics.c',
  'interaction.c',
  'loads.c',
  'model.c',
  'observables.c',
  'parameters.c',
  'potential.c',
  'rest.c',
)
