core_sources += files(
  'git.c',
  'revision.c',
)
