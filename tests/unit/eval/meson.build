sources = files(
  'limits.c',
  'registrations.c',
  'sample.c',
  'verdicts.c',
)
