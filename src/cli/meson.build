cli_sources = files(
  'cli.c',
  'kernel_input.c',
  'outputs.c',
  'update.c',
  'workspace.c',

  'check.c',
  'ops.c',
  'scaffold.c',
)
