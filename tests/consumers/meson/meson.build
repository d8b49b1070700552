project('consumer', 'c')

executable('consumer', 'main.c', dependencies: dependency('dpend', version: '>=1.0'))
