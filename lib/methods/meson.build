lib_sources += files(
  'dop853.c',
  'gauss.c',
  'rk4.c',
  'stepper.c',
  'table.c',
  'taylor.c',
  'taylor_avx2.c',
  'taylor_scalar.c',
  'taylor_vector128.c',
)
