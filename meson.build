project('opcov', 'c',
  version: '0.1.0',
  meson_version: '>= 1.0',
  default_options: ['c_std=c11', 'warning_level=2', 'buildtype=debugoptimized'])

cc = meson.get_compiler('c')
add_project_arguments(
  '-D_GNU_SOURCE',
  '-DOPCOV_VERSION="@0@"'.format(meson.project_version()),
  '-DGLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_74',
  '-DGLIB_VERSION_MAX_ALLOWED=GLIB_VERSION_2_74',
  language: 'c')

glib = dependency('glib-2.0', version: '>= 2.74', include_type: 'system')
cjson = dependency('libcjson', include_type: 'system')
threads = dependency('threads')
libm = cc.find_library('m')

subdir('grammars')
subdir('tools')
subdir('src')

opcov = executable('opcov', 'src/main.c', cli_sources, c_args: grammar_versions,
  dependencies: opcov_core, install: true)
subdir('packaging')

if get_option('tests')
  subdir('tests')
endif
