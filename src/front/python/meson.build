core_sources += files('expression.c', 'imports.c', 'outline.c', 'python.c', 'statement.c')
