foreach name : [
  'formula_motion',
  'gradients',
  'hard_formulas',
  'load_references',
  'reference',
  'scales',
]
  program = executable('test_' + name, f'test_@name@.c', dependencies: test_deps)
  test(name, program, suite: 'taylor', kwargs: test_options)
endforeach
