core_sources += files(
  'adopt.c',
  'backend.c',
  'code.c',
  'dialect.c',
  'group.c',
  'grouping.c',
  'modes.c',
  'neighbours.c',
  'oplist.c',
  'survey.c',
  'unbuilt.c',
  'weigh.c',
)
