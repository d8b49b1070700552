scenes_lib = static_library('scenes', 'scenes.c', include_directories: public_inc)
fixture_folder = fs.as_posix(meson.current_source_dir())

other_sources = {
  'fixtures': [],
  'frames': [],
  'impulse': 'balance.c',
  'reactions': 'balance.c',
  'rollback': [],
  'snapshot': [],
  'threads': [],
  'tip': 'balance.c',
  'world': '../../examples/game/world.c',
}
foreach name, sources : other_sources
  test(
    name,
    executable(
      'test_' + name,
      ['test_@0@.c'.format(name), sources],
      c_args: '-DFIXTURE_DIR="@0@"'.format(fixture_folder),
      link_with: scenes_lib,
      dependencies: [support_dep, dpend_dep, dependency('threads')],
    ),
    suite: 'game',
    timeout: 300,
  )
endforeach

# For the script `record`.
executable('write_fixtures', 'write_fixtures.c', link_with: scenes_lib, dependencies: dpend_dep)
