sources = files(
  'template.c',
)
