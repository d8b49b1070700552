foreach name : [
  'elementary',
]
  program = executable('test_' + name, f'test_@name@.c', dependencies: private_test_deps)
  test(name, program, suite: 'math', kwargs: test_options)
endforeach
