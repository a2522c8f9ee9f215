cli_sources = files(
  'cli.c',
  'outputs.c',
  'update.c',

  'ops.c',
  'scaffold.c',
)
