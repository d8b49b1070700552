fast_sources += files(
  'advance.c',
  'crossing.c',
  'next_step.c',
  'rules.c',
  'step.c',
  'step_length.c',
)
compact_sources += files(
  'event_function.c',
  'events.c',
  'ledger.c',
  'settings.c',
  'switches.c',
)
