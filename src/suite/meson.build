core_sources += files('gtest.c', 'libtest.c', 'mentions.c', 'pytest.c', 'running.c', 'suite.c')
