cli_sources = files(
  'cli.c',
  'kernel_input.c',
  'outputs.c',
  'progress.c',
  'scan_input.c',
  'sides.c',
  'update.c',
  'workspace.c',

  'bench.c',
  'check.c',
  'diff.c',
  'explain.c',
  'init.c',
  'ops.c',
  'scaffold.c',
  'scan.c',
)
