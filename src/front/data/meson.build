core_sources += files('yaml.c')
