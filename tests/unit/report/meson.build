sources = files(
  'diff.c',
  'gate.c',
  'implication.c',
  'reading.c',
  'sample.c',
  'splice.c',
  'text.c',
)
