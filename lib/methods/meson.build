fast_sources += files(
  'dop853.c',
  'formula_avx2.c',
  'formula_vector128.c',
  'gauss.c',
  'rk4.c',
  'stepper.c',
  'table.c',
  'taylor.c',
  'taylor_avx2.c',
  'taylor_vector128.c',
)
narrow_sources += files('taylor_scalar.c')
