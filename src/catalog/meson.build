core_sources += files(
  'catalog.c',
  'name.c',
)
