sources = files(
  'escape.c',
  'file.c',
  'json.c',
)
