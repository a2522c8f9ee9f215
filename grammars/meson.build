runtime = 'node_modules/tree-sitter/vendor/tree-sitter/lib'
grammars = ['tree-sitter-python', 'tree-sitter-rust']
if not import('fs').is_dir('node_modules' / grammars[-1])
  error('The tree-sitter sources are missing: run scripts/setup.')
endif

# Other people's code: our warning level and sanitizers are not for it.
foreign = ['warning_level=0', 'werror=false', 'optimization=2']
foreign_arguments = ['-fno-sanitize=undefined']

parsers = [
  static_library('tree-sitter', runtime / 'src/lib.c',
    include_directories: [runtime / 'include', runtime / 'src'],
    c_args: foreign_arguments, override_options: foreign),
]
foreach grammar : grammars
  folder = 'node_modules' / grammar / 'src'
  parsers += static_library(grammar, folder / 'parser.c', folder / 'scanner.c',
    include_directories: folder, c_args: foreign_arguments, override_options: foreign)
endforeach
tree_sitter = declare_dependency(
  include_directories: include_directories(runtime / 'include', is_system: true),
  link_with: parsers)

grammar_versions = []
foreach package : ['tree-sitter'] + grammars
  pinned = import('fs').read('package.json').split('"@0@": "'.format(package))[1].split('"')[0]
  grammar_versions += '-D@0@_VERSION="@1@"'.format(package.underscorify().to_upper(), pinned)
endforeach

# For the test that holds opcov's own C++ parser to it.
folder = 'node_modules/tree-sitter-cpp/src'
tree_sitter_cpp = declare_dependency(
  link_with: static_library('tree-sitter-cpp', folder / 'parser.c', folder / 'scanner.c', build_by_default: false,
    include_directories: folder, c_args: foreign_arguments,
    override_options: ['warning_level=0', 'werror=false', 'optimization=0', 'b_sanitize=none']))
