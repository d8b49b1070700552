sdl_dep = dependency('sdl2', version: '>=2.0.18', required: false, include_type: 'system')
if sdl_dep.found()
  executable('dp-game', 'main.c', 'view.c', 'world.c', dependencies: [dpend_static_dep, sdl_dep])
endif
