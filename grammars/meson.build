runtime = 'node_modules/tree-sitter/vendor/tree-sitter/lib'
python_grammar = 'node_modules/tree-sitter-python/src'
if not import('fs').is_dir(runtime)
  error('The tree-sitter sources are missing: run scripts/setup.')
endif

# Other people's code: our warning level and sanitizers are not for it.
foreign = ['warning_level=0', 'werror=false', 'optimization=2']
foreign_arguments = ['-fno-sanitize=undefined']

tree_sitter = declare_dependency(
  include_directories: include_directories(runtime / 'include', is_system: true),
  link_with: [
    static_library('tree-sitter', runtime / 'src/lib.c',
      include_directories: [runtime / 'include', runtime / 'src'],
      c_args: foreign_arguments, override_options: foreign),
    static_library('tree-sitter-python', python_grammar / 'parser.c', python_grammar / 'scanner.c',
      include_directories: python_grammar,
      c_args: foreign_arguments, override_options: foreign),
  ])

grammar_versions = []
foreach package : ['tree-sitter', 'tree-sitter-python']
  pinned = import('fs').read('package.json').split('"@0@": "'.format(package))[1].split('"')[0]
  grammar_versions += '-D@0@_VERSION="@1@"'.format(package.underscorify().to_upper(), pinned)
endforeach
