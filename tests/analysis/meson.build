analysis_lib = static_library(
  'analysis-fixtures',
  'fixtures.c',
  include_directories: public_inc,
  dependencies: support_dep.partial_dependency(compile_args: true, includes: true),
)

foreach name : [
  'control',
  'estimate',
  'jacobian',
  'many_orbits',
  'orbits',
  'section',
  'spectrum',
  'transition',
]
  test(
    name,
    executable(
      'test_' + name,
      'test_@0@.c'.format(name),
      link_with: analysis_lib,
      dependencies: [support_dep, dpend_dep],
    ),
    suite: name == 'spectrum' ? ['analysis', 'slow'] : 'analysis',
    timeout: 300,
  )
endforeach

if build_examples and meson.can_run_host_binaries()
  balance_table = custom_target(
    output: 'balance.csv',
    command: example_programs['balance'],
    capture: true,
  )
  test(
    'balance',
    executable('test_balance', 'test_balance.c', dependencies: [support_dep, dpend_dep]),
    args: meson.current_build_dir(),
    depends: balance_table,
    suite: 'analysis',
  )
endif
