foreach name, dependencies : {'exact': test_deps, 'long_numbers': private_test_deps}
  program = executable('test_' + name, f'test_@name@.c', dependencies: dependencies)
  test(name, program, suite: 'exact', kwargs: test_options)
endforeach
