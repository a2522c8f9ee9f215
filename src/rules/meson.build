core_sources += files(
  'arguments.c',
  'choices.c',
  'clue.c',
  'declarations.c',
  'fact.c',
  'pack.c',
  'plan.c',
  'rule.c',
  'split.c',
  'syntax.c',
  'tables.c',
  'template.c',
)
