lib_sources += files(
  'advance.c',
  'control.c',
  'crossing.c',
  'event_function.c',
  'events.c',
  'ledger.c',
  'rules.c',
  'settings.c',
  'step.c',
  'switches.c',
)
