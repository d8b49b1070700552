fast_sources += files(
  'inertia.c',
  'loads.c',
  'model.c',
  'observables.c',
  'parameters.c',
  'variables.c',
)
compact_sources += files(
  'cart.c',
  'diagnosis.c',
  'formula.c',
  'interaction.c',
  'period.c',
  'potential.c',
  'reactions.c',
  'rest.c',
  'traits.c',
  'width.c',
)
