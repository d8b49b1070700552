foreach name : [
  'carry',
  'const_calls',
  'errors',
  'long_calls',
  'memory',
  'reentrancy',
  'stack',
  'threads',
]
  program = executable('test_' + name, f'test_@name@.c', dependencies: test_deps)
  test(name, program, suite: 'system', kwargs: test_options)
endforeach
