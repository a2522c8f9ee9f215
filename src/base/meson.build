core_sources += files(
  'choose.c',
  'embedded.c',
  'error.c',
  'escape.c',
  'file.c',
  'inputs.c',
  'json.c',
  'parallel.c',
  'path.c',
  'platform.c',
  'strings.c',
  'suggest.c',
)
