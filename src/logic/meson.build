core_sources += files(
  'cover.c',
  'decide.c',
  'diagram.c',
  'form.c',
  'logic.c',
  'phrases.c',
  'subject.c',
  'theory.c',
  'when.c',
)
