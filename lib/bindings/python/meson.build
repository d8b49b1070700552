python = import('python').find_installation(pure: false)

ffi_source = custom_target(
  input: ['generate_ffi.py', meson.project_source_root() / 'include/dpend/dpend.h'],
  output: '_ffi.c',
  depfile: '_ffi.d',
  command: [python, '@INPUT@', '@OUTPUT@', '@DEPFILE@'],
)

python.extension_module(
  '_ffi',
  ffi_source,
  c_args: ['-D_CFFI_NO_LIMITED_API'] + cc.get_supported_arguments('-Wno-missing-prototypes'),
  # The module's copy of the library must not mix with another one in the same process.
  link_args: cc.get_supported_link_arguments('-Wl,--exclude-libs,ALL'),
  dependencies: dpend_static_dep,
  override_options: ['warning_level=1'],
  install: true,
  subdir: 'dpend',
)

python.install_sources(
  'dpend/__init__.py',
  'dpend/_arrays.py',
  'dpend/_attributes.py',
  'dpend/_callbacks.py',
  'dpend/_core.py',
  'dpend/_dense_output.py',
  'dpend/_errors.py',
  'dpend/_events.py',
  'dpend/_ffi.pyi',
  'dpend/_handle.py',
  'dpend/_inputs.py',
  'dpend/_integrator.py',
  'dpend/_jobs.py',
  'dpend/_members.py',
  'dpend/_parallel.py',
  'dpend/_parameters.py',
  'dpend/_progress.py',
  'dpend/_recorders.py',
  'dpend/_saved_callback.py',
  'dpend/_settings.py',
  'dpend/_solution.py',
  'dpend/_solve.py',
  'dpend/_stepping.py',
  'dpend/_storage.py',
  'dpend/_system.py',
  'dpend/_transition.py',
  'dpend/_values.py',
  'dpend/chaos.py',
  'dpend/control.py',
  'dpend/ensemble.py',
  'dpend/plot.py',
  'dpend/py.typed',
  subdir: 'dpend',
)
