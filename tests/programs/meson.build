# These tests start the programs from a POSIX shell.
posix_host = host_machine.system() != 'windows' and not meson.is_cross_build()
if not posix_host or 'dp-flipmap' not in example_programs
  subdir_done()
endif

flipmap_without_png = executable(
  'flipmap-without-png',
  flipmap_sources,
  c_args: posix_args,
  link_with: examples_common,
  dependencies: [dpend_static_dep, threads_dep],
)
programs_under_test = [flipmap_without_png]
foreach name, program : example_programs
  programs_under_test += program
endforeach

shell_args = ['-D_XOPEN_SOURCE=700', '-D_DARWIN_C_SOURCE']
shell_lib = static_library(
  'shell',
  'shell.c',
  c_args: shell_args + '-DTEST_BUILD_DIR="@0@"'.format(meson.current_build_dir()),
  dependencies: [support_dep, dpend_dep],
)

foreach topic : ['flags', 'simulate', 'forces', 'chaos', 'many']
  test(
    topic,
    executable(
      'test_' + topic,
      'test_' + topic + '.c',
      c_args: shell_args + (png_dep.found() ? ['-DHAVE_LIBPNG'] : []),
      link_with: shell_lib,
      dependencies: [support_dep, dpend_dep, png_dep],
    ),
    depends: programs_under_test,
    suite: 'programs',
    timeout: 600,
  )
endforeach
