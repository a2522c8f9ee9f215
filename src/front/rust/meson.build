core_sources += files('expression.c', 'flow.c', 'macros.c', 'modules.c', 'outline.c', 'rust.c')
