sources = files(
  'catalog.c',
  'command.c',
  'name.c',
)
