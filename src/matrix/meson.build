core_sources += files(
  'report.c',

  'diff.c',
  'filter.c',
  'gate.c',
  'query.c',
  'tally.c',
)
