sources = files(
  'facts.c',
  'front_ends.c',
  'markers.c',
)
libraries = cc.find_library('clang-' + clang_major)
