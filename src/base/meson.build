core_sources += files(
  'embedded.c',
  'error.c',
  'escape.c',
  'file.c',
  'json.c',
  'parallel.c',
  'strings.c',
  'suggest.c',
)
