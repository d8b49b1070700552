lib_sources += files(
  'batch.c',
  'batch_avx2.c',
  'batch_avx512.c',
  'batch_scalar.c',
  'batch_vector128.c',
  'ensemble.c',
  'singly.c',
)
