sources = files(
  'diff.c',
  'gate.c',
  'sample.c',
  'splice.c',
  'text.c',
)
