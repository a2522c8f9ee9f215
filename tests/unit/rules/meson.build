sources = files(
  'facts.c',
  'template.c',
)
