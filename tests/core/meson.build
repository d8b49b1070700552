core_lib = static_library(
  'core-fixtures',
  files('fixtures.c', 'newton.c'),
  include_directories: public_inc,
  dependencies: support_dep.partial_dependency(compile_args: true, includes: true),
)

suites = {
  'elementary': [dpend_static_dep, declare_dependency(include_directories: lib_private_inc)],
  'ensemble': [dpend_dep, dependency('threads')],
}
foreach name : [
  'const_calls',
  'errors',
  'event_functions',
  'events',
  'extremes',
  'far_times',
  'flips',
  'forces',
  'integrator',
  'ledger',
  'memory',
  'methods',
  'model',
  'properties',
  'reentrancy',
  'reference',
  'rough_forces',
  'scales',
  'sequences',
  'stepping',
  'stops',
  'symplectic',
]
  suites += {name: [dpend_dep]}
endforeach

foreach name, libraries : suites
  test(
    name,
    executable(
      'test_' + name,
      'test_@0@.c'.format(name),
      link_with: core_lib,
      dependencies: [support_dep, libraries],
    ),
    env: {'DPEND_RIG': rig_dir},
    suite: 'core',
    timeout: 300,
  )
endforeach
