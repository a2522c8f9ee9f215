core_sources += files(
  'dtype.c',
  'elementwise.c',
  'folder.c',
  'formula.c',
  'formula_code.c',
  'kernel.c',
  'library.c',
  'manifest.c',
  'plan.c',
  'request.c',
  'shaped.c',
  'template.c',
)
