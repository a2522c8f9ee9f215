core_sources += files('arms.c', 'excerpt.c', 'syntax.c')
