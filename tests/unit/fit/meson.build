sources = files(
  'partition.c',
  'verdicts.c',
)
