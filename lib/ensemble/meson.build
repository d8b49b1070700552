fast_sources += files(
  'backpropagate.c',
  'loop_avx2.c',
  'loop_avx512.c',
  'loop_scalar.c',
  'loop_vector128.c',
)
compact_sources += files(
  'arguments.c',
  'crowd.c',
  'ensemble.c',
  'job.c',
  'member.c',
  'rollout.c',
  'singly.c',
)
