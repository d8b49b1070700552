lib_sources += files(
  'dynamics.c',
  'forces.c',
  'model.c',
  'observables.c',
  'parameters.c',
)
