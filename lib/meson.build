lib_sources = []
foreach folder : ['base', 'math', 'formula', 'model', 'methods', 'driver', 'system', 'snapshot', 'ensemble', 'analysis']
  subdir(folder)
endforeach

lib_private_inc = include_directories('.')

# These keep every operation singly rounded (see base/exact.h), and come after the user's CFLAGS.
# Link-time optimisation would inline the library into its caller, under the caller's flags.
lib_args = cc.get_supported_arguments('-ffp-contract=off', '-fno-math-errno', '-fno-lto')
if cc.get_id() == 'gcc'
  lib_args += ['-fno-tree-slp-vectorize', '-DDP_EXACT_FLAGS']
  # This keeps GCC 12's faulty wide stores out of the vector kernels too.
  lib_args += cc.get_supported_arguments('-mmove-max=128', '-mstore-max=128')
endif

if get_option('assertions')
  lib_args += '-DDP_ASSERTIONS'
endif

# dpend.map lists the exports. A DLL gets the list as a .def file, which every Windows linker reads,
# and so the objects that it shares with the static library need no dllexport.
exports = {}
if host_machine.system() in ['windows', 'cygwin']
  exported = []
  foreach word : fs.read('dpend.map').split()
    if word.startswith('dp_')
      exported += word.strip(';')
    endif
  endforeach
  exports += {
    'vs_module_defs': configure_file(
      input: 'dpend.def.in',
      output: 'dpend.def',
      configuration: {'FUNCTIONS': '\n'.join(exported)},
    ),
  }
elif cc.get_define('__ELF__') != ''
  exports += {
    'link_args': '-Wl,--version-script=' + meson.current_source_dir() / 'dpend.map',
    'link_depends': 'dpend.map',
  }
endif

dpend_lib = library(
  'dpend',
  lib_sources,
  c_args: lib_args,
  include_directories: [public_inc, lib_private_inc],
  dependencies: m_dep,
  gnu_symbol_visibility: 'hidden',
  kwargs: exports,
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
