lib_sources = []
foreach folder : ['base', 'math', 'formula', 'model', 'methods', 'driver', 'system', 'snapshot', 'ensemble', 'analysis']
  subdir(folder)
endforeach

lib_private_inc = include_directories('.')

# These keep every operation singly rounded (see base/exact.h), and come after the user's CFLAGS.
lib_args = cc.get_supported_arguments('-ffp-contract=off', '-fno-math-errno')
if cc.get_id() == 'gcc'
  lib_args += ['-fno-tree-slp-vectorize', '-DDP_EXACT_FLAGS']
endif

if get_option('assertions')
  lib_args += '-DDP_ASSERTIONS'
endif

lib_link_args = []
version_script = '-Wl,--version-script=' + meson.current_source_dir() / 'dpend.map'
if cc.get_argument_syntax() == 'msvc'
  lib_args += '-DDP_BUILDING_DLL'
elif host_machine.system() != 'darwin'
  # It also selects a MinGW DLL's exports, so the static library needs no dllexport.
  lib_link_args += version_script
endif

dpend_lib = library(
  'dpend',
  lib_sources,
  c_args: lib_args,
  include_directories: [public_inc, lib_private_inc],
  dependencies: m_dep,
  gnu_symbol_visibility: 'hidden',
  link_args: lib_link_args,
  link_depends: 'dpend.map',
  version: meson.project_version(),
  soversion: '1',
  build_by_default: standalone,
  install: standalone,
)

# Tests of private functions, and the Python module, link statically whatever default_library is.
if get_option('default_library') == 'both'
  dpend_static_lib = dpend_lib.get_static_lib()
elif get_option('default_library') == 'static'
  dpend_static_lib = dpend_lib
else
  dpend_static_lib = static_library(
    'dpend-internal',
    objects: dpend_lib.extract_all_objects(recursive: false),
    build_by_default: false,
  )
endif

dpend_dep = declare_dependency(
  link_with: dpend_lib,
  include_directories: public_inc,
  dependencies: m_dep,
)
dpend_static_dep = declare_dependency(
  link_with: dpend_static_lib,
  include_directories: public_inc,
  dependencies: m_dep,
)
meson.override_dependency('dpend', dpend_dep)
