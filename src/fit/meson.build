core_sources += files(
  'absence.c',
  'assumption.c',
  'decide.c',
  'fit.c',
  'gaps.c',
  'join.c',
  'partition.c',
  'phrasebook.c',
  'question.c',
  'reason.c',
  'ruling.c',
)
