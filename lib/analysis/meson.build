fast_sources += files(
  'lyapunov.c',
  'tangent_avx2.c',
  'tangent_loaded.c',
)
compact_sources += files(
  'control.c',
  'conventions.c',
  'flow.c',
  'growth.c',
  'horizon.c',
  'jacobian.c',
  'linearisation.c',
  'modes.c',
  'multipliers.c',
  'orbit.c',
  'sampled.c',
  'section.c',
  'shooting.c',
  'surface.c',
  'survey.c',
  'transition.c',
)
narrow_sources += files('tangent_scalar.c', 'tangent_vector128.c')
