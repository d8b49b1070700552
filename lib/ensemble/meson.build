lib_sources += files(
  'batch.c',
  'ensemble.c',
  'kernels_avx2.c',
  'kernels_avx512.c',
  'kernels_scalar.c',
  'kernels_vector128.c',
  'lockstep.c',
  'rollout.c',
  'singly.c',
)
