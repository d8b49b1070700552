lib_sources += files(
  'advance.c',
  'control.c',
  'crossing.c',
  'events.c',
  'ledger.c',
  'rules.c',
  'settings.c',
  'step.c',
)
