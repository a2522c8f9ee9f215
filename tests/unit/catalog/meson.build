sources = files(
  'catalog.c',
  'command.c',
  'dtype.c',
  'name.c',
  'signature.c',
)
