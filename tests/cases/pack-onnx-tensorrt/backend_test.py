backend_test.include(r".*test_abs.*")
backend_test.include(r".*test_max_.*")
backend_test.exclude(r".*test_max_uint64.*")
