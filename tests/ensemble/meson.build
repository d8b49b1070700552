foreach name : [
  'ensemble',
  'flips',
  'rollout',
  'strobe',
]
  program = executable('test_' + name, f'test_@name@.c', dependencies: test_deps)
  test(name, program, suite: 'ensemble', kwargs: test_options)
endforeach
