support_lib = static_library(
  'support',
  files(
    'allocator.c',
    'balance.c',
    'check.c',
    'fixtures.c',
    'newton.c',
    'pendulum.c',
    'random.c',
    'rows.c',
    'scenes.c',
    'table.c',
  ),
  c_args: '-DDATA_DIR="@0@"'.format(fs.as_posix(meson.project_source_root() / 'tests' / 'data')),
  include_directories: public_inc,
  dependencies: cmocka_dep,
)

# A test adds dpend_dep, or dpend_static_dep if it calls private functions.
support_dep = declare_dependency(
  link_with: support_lib,
  include_directories: include_directories('.'),
  dependencies: [cmocka_dep, m_dep],
)
