core_sources += files(
  'choose.c',
  'embedded.c',
  'error.c',
  'escape.c',
  'file.c',
  'heap.c',
  'json.c',
  'parallel.c',
  'path.c',
  'strings.c',
  'suggest.c',
)
