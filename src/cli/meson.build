cli_sources = files(
  'cli.c',
  'kernel_input.c',
  'outputs.c',
  'update.c',
  'workspace.c',

  'bench.c',
  'check.c',
  'ops.c',
  'scaffold.c',
)
