sources = files(
  'damage.c',
  'python.c',
  'rust.c',
  'sample.c',
  'suite.c',
  'yaml.c',
)
