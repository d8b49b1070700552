program = executable(
  'test_random_formulas',
  ['generator.c', 'solver.c', 'test_random_formulas.c'],
  dependencies: test_deps,
)
test('random_formulas', program, suite: 'differential', priority: 1, kwargs: test_options)

program = executable(
  'test_random_states',
  ['generator.c', 'test_random_states.c'],
  dependencies: test_deps,
)
test('random_states', program, suite: 'differential', priority: 1, kwargs: test_options)

program = executable('test_onsets', 'test_onsets.c', dependencies: test_deps)
test('onsets', program, suite: 'differential', kwargs: test_options)

program = executable('test_layers', 'test_layers.c', dependencies: test_deps)
test('layers', program, suite: 'differential', kwargs: test_options)
