core_sources += files(
  'revision.c',
)
