project(
  'dpend',
  'c',
  version: '1.2.0',
  license: 'MIT',
  meson_version: '>=1.0.0',
  default_options: ['c_std=c11', 'buildtype=release', 'warning_level=3', 'default_library=both'],
)

fs = import('fs')
cc = meson.get_compiler('c')
m_dep = cc.find_library('m', required: false)
public_inc = include_directories('include')

add_project_arguments(
  cc.get_supported_arguments(
    '-Wshadow',
    '-Wstrict-prototypes',
    '-Wmissing-prototypes',
    '-Wvla',
    # Test and example code computes inputs, which must not depend on the compiler either.
    '-ffp-contract=off',
  ),
  language: 'c',
)
if host_machine.cpu_family() == 'x86'
  add_project_arguments(cc.get_supported_arguments('-msse2', '-mfpmath=sse'), language: 'c')
endif

# A wheel holds the Python package alone, with the library linked into it.
standalone = not get_option('python')
top_level = standalone and not meson.is_subproject()

subdir('lib')

if standalone
  install_subdir('include/dpend', install_dir: get_option('includedir'), install_tag: 'devel')
  subdir('pkgconfig')
else
  subdir('lib/bindings/python')
endif

build_examples = get_option('examples').disable_auto_if(not top_level).allowed()
if build_examples
  subdir('examples')
endif

cmocka_dep = dependency('cmocka', required: get_option('tests').disable_auto_if(not top_level))
if cmocka_dep.found()
  subdir('tests')
endif

summary({'examples': build_examples, 'tests (need cmocka)': cmocka_dep.found()}, bool_yn: true)
