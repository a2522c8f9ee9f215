core_sources += files('expand.c', 'expression.c', 'flow.c', 'macros.c', 'modules.c', 'outline.c', 'rust.c')
