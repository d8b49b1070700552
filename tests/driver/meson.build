foreach name : [
  'event_functions',
  'events',
  'extremes',
  'far_times',
  'frames',
  'ledger',
  'rough_forces',
  'sequences',
  'stepping',
  'stopping_events',
]
  program = executable('test_' + name, f'test_@name@.c', dependencies: test_deps)
  test(name, program, suite: 'driver', kwargs: test_options)
endforeach
