project('opcov', 'c',
  version: '0.2.0',
  license: 'MIT',
  meson_version: '>= 1.0',
  default_options: ['c_std=c11', 'warning_level=2', 'buildtype=debugoptimized'])

cc = meson.get_compiler('c')
add_project_arguments(
  '-D_XOPEN_SOURCE=700',
  '-D_DEFAULT_SOURCE', # for d_type and madvise
  '-DOPCOV_VERSION="@0@"'.format(meson.project_version()),
  '-DSANITIZED=@0@'.format(get_option('b_sanitize') == 'none' ? 0 : 1),
  '-DGLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_72',
  '-DGLIB_VERSION_MAX_ALLOWED=GLIB_VERSION_2_72',
  language: 'c')

glib = dependency('glib-2.0', version: '>= 2.72', include_type: 'system')
cjson = dependency('libcjson', include_type: 'system')
yaml = dependency('yaml-0.1', include_type: 'system')
threads = dependency('threads')
libm = cc.find_library('m')

# libclang is loaded only when a scan needs it, so nothing links to it.
clang = find_program('clang')
clang_resources = run_command(clang, '-print-resource-dir', check: true).stdout().strip()
clang_prefix = import('fs').parent(import('fs').parent(import('fs').parent(clang_resources)))
clang_major = import('fs').name(clang_resources).split('.')[0]
libclang_headers = declare_dependency(dependencies: dependency('dl'), compile_args: [
  '-isystem', clang_prefix / 'include',
  '-DLIBCLANG_FILE="libclang-@0@.so.1"'.format(clang_major),
  '-DLIBCLANG_MAJOR="@0@"'.format(clang_major),
  '-DLIBCLANG_FOLDER="@0@"'.format(import('fs').parent(import('fs').parent(clang_resources))),
  '-DLIBCLANG_RESOURCES="@0@"'.format(clang_resources)])

subdir('grammars')
subdir('tools')
subdir('src')

opcov = executable('opcov', 'src/main.c', cli_sources, c_args: grammar_versions,
  dependencies: opcov_core, install: true)
subdir('packaging')

if get_option('tests')
  subdir('tests')
endif
