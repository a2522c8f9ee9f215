core_sources += files(
  'decide.c',
  'fit.c',
  'gaps.c',
  'join.c',
  'partition.c',
  'question.c',
  'reason.c',
  'ruling.c',
)
