foreach name : ['random_carts', 'row_calls', 'state_references', 'states_in_formulas']
  program = executable('test_' + name, f'test_@name@.c', dependencies: test_deps)
  test(name, program, suite: 'states', kwargs: test_options)
endforeach
