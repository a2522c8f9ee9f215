sources = files(
  'file.c',
  'json.c',
)
