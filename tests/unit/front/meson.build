sources = files(
  'grammar.c',
  'limits.c',
  'macros.c',
  'markers.c',
  'sample.c',
)
