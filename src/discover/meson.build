core_sources += files(
  'adopt.c',
  'backend.c',
  'dialect.c',
  'group.c',
  'oplist.c',
  'survey.c',
  'weigh.c',
)
