foreach name : [
  'rollback',
  'snapshot',
  'stored_formats',
]
  program = executable('test_' + name, f'test_@name@.c', dependencies: test_deps, c_args: '-DFIXTURE_DIR="@0@"'.format(fs.as_posix(meson.current_source_dir())))
  test(name, program, suite: 'snapshot', kwargs: test_options)
endforeach

# For the script `record`.
executable('write_fixtures', 'write_fixtures.c', dependencies: test_deps)
