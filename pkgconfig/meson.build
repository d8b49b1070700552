import('pkgconfig').generate(
  dpend_lib,
  name: 'dpend',
  description: 'The double pendulum: accurate, fast, and the same bits on every machine',
)
