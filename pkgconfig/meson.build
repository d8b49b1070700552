import('pkgconfig').generate(
  dpend_lib,
  name: 'dpend',
  description: 'The double pendulum: accurate, fast, and the same bits on every machine',
)

# These are filled in here, not by Meson's cmake module, which needs CMake itself to be installed.
cmake_dir = get_option('libdir') / 'cmake' / 'dpend'
cmake_values = {
  'VERSION': meson.project_version(),
  'VERSION_MAJOR': meson.project_version().split('.')[0],
  'POINTER_SIZE': cc.sizeof('void *'),
  'INSTALLED_CMAKE_DIR': get_option('prefix') / cmake_dir,
  'INSTALLED_INCLUDE_DIR': get_option('prefix') / get_option('includedir'),
  'INSTALLED_BIN_DIR': get_option('prefix') / get_option('bindir'),
  'SHARED_FILE': get_option('default_library') == 'static' ? '' : fs.name(dpend_lib.full_path()),
  'SONAME': host_machine.system() == 'darwin' ? '@rpath/libdpend.1.dylib' : 'libdpend.so.1',
  'STATIC_FILE': get_option('default_library') == 'shared' ? '' : 'libdpend.a',
  'IMPORT_FILE': cc.get_linker_id() in ['link', 'lld-link'] ? 'dpend.lib' : 'libdpend.dll.a',
  'MATH_LIBRARY': m_dep.found() ? 'm' : '',
}
foreach name : ['dpendConfig.cmake', 'dpendConfigVersion.cmake']
  configure_file(
    input: name + '.in',
    output: name,
    configuration: cmake_values,
    install_dir: cmake_dir,
    install_tag: 'devel',
  )
endforeach
