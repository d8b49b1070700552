foreach name : [
  'drive_period',
  'formula_text',
]
  program = executable('test_' + name, f'test_@name@.c', dependencies: test_deps)
  test(name, program, suite: 'formula', kwargs: test_options)
endforeach
