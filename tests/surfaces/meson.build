foreach name : ['among', 'contact', 'random_scenes']
  program = executable('test_' + name, f'test_@name@.c', 'stage.c', dependencies: test_deps)
  test(name, program, suite: 'surfaces', kwargs: test_options)
endforeach
