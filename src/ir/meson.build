core_sources += files(
  'arena.c',
  'build.c',
  'ir.c',
  'name.c',
  'print.c',
  'source.c',
)
