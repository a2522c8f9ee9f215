# A folder includes only the folders above it in this list.
core_sources = []
subdir('base')
subdir('catalog')
subdir('ir')
subdir('front')
subdir('logic')
subdir('model')
subdir('eval')
subdir('rules')
subdir('suite')
subdir('discover')
subdir('matrix')
subdir('project')
subdir('fit')
subdir('report')
subdir('scaffold')
subdir('check')
subdir('wire')
subdir('cli')

core_includes = include_directories('.')
core_dependencies = [glib, cjson, threads, libm, tree_sitter, yaml, libclang_headers]
opcov_core = declare_dependency(
  include_directories: core_includes,
  dependencies: core_dependencies,
  link_with: static_library('opcov-core', core_sources, embedded_rules,
    include_directories: core_includes, dependencies: core_dependencies,
    gnu_symbol_visibility: 'hidden')) # or the compiler would inline no public function
