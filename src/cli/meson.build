cli_sources = files(
  'cli.c',

  'ops.c',
)
