# What runs in every step is optimised for speed, and the rest for size.
fast_sources = []
compact_sources = []
# Narrow kernels, which on x86 serve only CPUs from before AVX2.
narrow_sources = []
foreach folder : [
  'base',
  'math',
  'formula',
  'model',
  'surfaces',
  'taylor',
  'methods',
  'driver',
  'system',
  'snapshot',
  'ensemble',
  'analysis',
  'exact',
]
  subdir(folder)
endforeach
if host_machine.cpu_family() == 'x86_64' and (cc.get_id() == 'clang' or host_machine.system() != 'windows')
  compact_sources += narrow_sources
else
  fast_sources += narrow_sources
endif

lib_private_inc = include_directories('.')

# These keep every operation singly rounded (see base/exact.h), and come after the user's CFLAGS.
# Link-time optimisation would inline the library into its caller, under the caller's flags.
lib_args = cc.get_supported_arguments('-ffp-contract=off', '-fno-math-errno', '-fno-lto')
if cc.get_id() == 'gcc'
  lib_args += ['-fno-tree-slp-vectorize', '-DDP_EXACT_FLAGS']
  # This keeps GCC 12's faulty wide stores out of the vector kernels too.
  lib_args += cc.get_supported_arguments('-mmove-max=128', '-mstore-max=128')
  # The kernels are unrolled by hand where that pays. More of it only doubles their size, and a
  # `rep movs` is slow on the small structs that they copy.
  lib_args += cc.get_supported_arguments(
    '--param=max-completely-peel-times=8',
    '--param=max-jump-thread-duplication-stmts=4',
    '-fno-align-functions',
    '-fno-align-jumps',
    '-fno-tree-partial-pre',
    '-fno-reorder-blocks-and-partition',
    '-fno-unswitch-loops',
    '-fno-split-loops',
    '-fno-split-paths',
    '-fno-tree-loop-vectorize',
    '-fno-ipa-cp-clone',
    '-mstringop-strategy=libcall',
  )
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
    'link_args': ['-Wl,--version-script=' + meson.current_source_dir() / 'dpend.map']
    # The library's calls to its own exports need no trip through the loader's table.
    + cc.get_supported_link_arguments('-Wl,-Bsymbolic-functions')
    # Android 15 loads only libraries that are aligned for 16 KB pages.
    + (cc.get_define('__ANDROID__') != '' ? ['-Wl,-z,max-page-size=16384'] : []),
    'link_depends': 'dpend.map',
  }
endif

is_optimised = get_option('optimization') in ['2', '3']
compact_lib = static_library(
  'dpend-compact',
  compact_sources,
  c_args: lib_args + ['-DDP_COMPACT'],
  override_options: is_optimised ? ['optimization=s'] : [],
  include_directories: [public_inc, lib_private_inc],
  gnu_symbol_visibility: 'hidden',
  pic: true,
  build_by_default: false,
)

dpend_lib = library(
  'dpend',
  fast_sources,
  objects: compact_lib.extract_all_objects(recursive: false),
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
    objects: dpend_lib.extract_all_objects(recursive: true),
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
