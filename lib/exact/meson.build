fast_sources += files('long.c', 'products.c')
compact_sources += files(
  'equations.c',
  'exact.c',
  'functions.c',
  'precision.c',
  'run.c',
  'series.c',
)
