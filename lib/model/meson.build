lib_sources += files(
  'callbacks.c',
  'dynamics.c',
  'forces.c',
  'interaction.c',
  'model.c',
  'observables.c',
  'parameters.c',
)
