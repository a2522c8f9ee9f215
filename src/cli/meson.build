cli_sources = files(
  'cli.c',
  'outputs.c',
  'update.c',
  'workspace.c',

  'ops.c',
  'scaffold.c',
)
