foreach name : [
  'contact',
  'forces',
  'impulse',
  'model',
  'potential',
  'properties',
  'random_contact',
  'reactions',
  'springs',
  'tip',
]
  program = executable('test_' + name, f'test_@name@.c', dependencies: test_deps)
  test(name, program, suite: name == 'random_contact' ? ['model', 'slow'] : 'model', kwargs: test_options)
endforeach
