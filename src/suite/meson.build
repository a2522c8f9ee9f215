core_sources += files('lines.c')
