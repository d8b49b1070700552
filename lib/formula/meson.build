fast_sources += files('operations.c')
compact_sources += files(
  'builder.c',
  'exponentials.c',
  'expressions.c',
  'functions.c',
  'layout.c',
  'magnitudes.c',
  'names.c',
  'parse.c',
  'period.c',
  'recurrences.c',
  'slopes.c',
  'spelling.c',
  'tape.c',
  'tokens.c',
)
