# The examples link statically, so that they run from anywhere. They see the public headers only.
example_programs = {}

foreach name : ['balance', 'force_callback', 'own_integrator']
  example_programs += {name: executable(name, name + '.c', dependencies: dpend_static_dep)}
endforeach

subdir('game')

# The dp-* programs need POSIX files and threads, which MinGW has too.
if not (cc.has_header('unistd.h') and cc.has_header('pthread.h'))
  subdir_done()
endif

threads_dep = dependency('threads')
png_dep = dependency('libpng', version: '>=1.6', required: false, include_type: 'system')
# _DARWIN_C_SOURCE keeps the number of cores visible on macOS.
posix_args = ['-D_POSIX_C_SOURCE=200809L', '-D_DARWIN_C_SOURCE']

examples_common = static_library(
  'common',
  'common/console.c',
  'common/flags.c',
  'common/outfile.c',
  'common/rows.c',
  'common/run.c',
  'common/setup.c',
  'common/truth.c',
  'common/workers.c',
  'pictures/plot.c',
  c_args: posix_args,
  dependencies: [dpend_static_dep, threads_dep],
)

flipmap_sources = files('flipmap.c', 'pictures/map_image.c')
program_sources = {
  'dp-simulate': files('simulate.c', 'pictures/motion_svg.c', 'pictures/recording.c'),
  'dp-poincare': files('poincare.c', 'pictures/section_svg.c'),
  'dp-lyapunov': files('lyapunov.c'),
  'dp-ensemble': files('ensemble.c'),
  'dp-flipmap': flipmap_sources,
}
foreach name, sources : program_sources
  with_png = name == 'dp-flipmap' and png_dep.found()
  example_programs += {
    name: executable(
      name,
      sources,
      c_args: posix_args + (with_png ? ['-DHAVE_LIBPNG'] : []),
      link_with: examples_common,
      dependencies: [dpend_static_dep, threads_dep] + (with_png ? [png_dep] : []),
    ),
  }
endforeach
