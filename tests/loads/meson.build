large_frames = get_option('b_sanitize') != 'none' or get_option('optimization') not in ['2', '3']

foreach name : [
  'carry',
  'contact',
  'formula_motion',
  'formula_text',
  'gradients',
  'orbits',
  'random_contact',
  'references',
  'rollout',
  'springs',
  'structure',
]
  test(
    name,
    executable(
      'test_' + name,
      'test_@0@.c'.format(name),
      dependencies: [support_dep, dpend_dep, dependency('threads')],
    ),
    suite: name == 'random_contact' ? ['loads', 'slow'] : 'loads',
    env: large_frames ? {'DPEND_LARGE_FRAMES': '1'} : {},
    timeout: 300,
  )
endforeach
