# Empty if the measured swings were not given. A relative path starts at the project's root.
rig_dir = get_option('rig') == '' ? '' : meson.project_source_root() / get_option('rig')

subdir('support')

test_deps = [support_dep, dpend_dep, dependency('threads')]
private_test_deps = [
  support_dep,
  dpend_static_dep,
  declare_dependency(include_directories: lib_private_inc),
]
test_environment = {'DPEND_RIG': rig_dir}
if get_option('b_sanitize') != 'none' or get_option('optimization') not in ['2', '3']
  test_environment += {'DPEND_LARGE_FRAMES': '1'}
endif
test_options = {'env': test_environment, 'timeout': 300}

# These mirror the folders of lib/.
subdir('math')
subdir('formula')
subdir('model')
subdir('surfaces')
subdir('taylor')
subdir('methods')
subdir('driver')
subdir('system')
subdir('snapshot')
subdir('ensemble')
subdir('analysis')
subdir('exact')

subdir('states')
subdir('differential')
subdir('game')
if build_examples
  subdir('programs')
endif
