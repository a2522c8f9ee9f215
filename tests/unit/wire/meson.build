sources = files('patch.c')
