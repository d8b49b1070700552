program = executable('test_world', 'test_world.c', '../../examples/game/world.c', dependencies: test_deps)
test('world', program, suite: 'game', kwargs: test_options)
