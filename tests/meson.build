# Empty if the measured swings were not given. A relative path starts at the project's root.
rig_dir = get_option('rig') == '' ? '' : meson.project_source_root() / get_option('rig')

foreach folder : ['support', 'core', 'validation', 'analysis', 'game', 'bench']
  if fs.exists(folder / 'meson.build')
    subdir(folder)
  endif
endforeach

if build_examples and fs.exists('programs/meson.build')
  subdir('programs')
endif
