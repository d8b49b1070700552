foreach name : [
  'integrator',
  'methods',
  'symplectic',
]
  program = executable('test_' + name, f'test_@name@.c', dependencies: test_deps)
  test(name, program, suite: 'methods', kwargs: test_options)
endforeach
