core_sources += files(
  'languages.c',
  'lines.c',
  'markers.c',
  'sources.c',
)
subdir('c')
subdir('tree')
subdir('python')
subdir('rust')
subdir('data')
