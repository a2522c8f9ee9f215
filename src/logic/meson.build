core_sources += files(
  'cover.c',
  'decide.c',
  'diagram.c',
  'form.c',
  'phrases.c',
  'subject.c',
  'theory.c',
  'walk.c',
  'when.c',
)
