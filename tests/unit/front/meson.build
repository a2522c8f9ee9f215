sources = files(
  'front_ends.c',
  'grammar.c',
  'limits.c',
  'macros.c',
  'markers.c',
  'sample.c',
)
libraries = [cc.find_library('clang-' + clang_major), tree_sitter_cpp]
