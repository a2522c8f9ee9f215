core_sources += files(
  'catalog.c',
  'dtype.c',
  'name.c',
  'signature.c',
)
