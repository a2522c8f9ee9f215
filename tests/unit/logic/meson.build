sources = files(
  'examples.c',
  'properties.c',
  'world.c',
)
