# Empty if the measured swings were not given. A relative path starts at the project's root.
rig_dir = get_option('rig') == '' ? '' : meson.project_source_root() / get_option('rig')

subdir('support')
subdir('core')
subdir('loads')
subdir('analysis')
subdir('game')
if build_examples
  subdir('programs')
endif
