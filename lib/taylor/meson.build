fast_sources += files(
  'loaded_avx2.c',
  'loaded_avx512.c',
  'loaded_packed_avx2.c',
  'loaded_scalar.c',
  'loaded_vector128.c',
  'plan.c',
  'varied_avx2.c',
  'varied_avx512.c',
  'varied_scalar.c',
  'varied_vector128.c',
)
compact_sources += files('rows.c')
narrow_sources += files('loaded_packed128.c')
