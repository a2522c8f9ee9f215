criterion = dependency('criterion', include_type: 'system')

# Without these, Criterion passes a test that leaks or trips UBSan.
test_environment = environment({
  'ASAN_OPTIONS': 'abort_on_error=1',
  'UBSAN_OPTIONS': 'halt_on_error=1:abort_on_error=1:print_stacktrace=1',
  'TSAN_OPTIONS': 'halt_on_error=1:abort_on_error=1',
  'G_SLICE': 'always-malloc',
  'G_DEBUG': 'fatal-warnings',
  'OPCOV': opcov.full_path(),
  'OPCOV_SOURCE': meson.project_source_root(),
})

test_support = declare_dependency(
  include_directories: '.',
  dependencies: [opcov_core, criterion],
  link_with: static_library('test-support', 'support/run.c', dependencies: [opcov_core, criterion]))

# Each folder is one test program. It sets `sources`, any more `libraries`, and `slow` if its time goes to compilers or emulators.
foreach suite : [
  'base',
  'catalog',
  'match',
  'parse',
  'report',
]
  slow = false
  libraries = []
  subdir('unit' / suite)
  test(suite, executable('test-' + suite, sources, dependencies: [test_support, libraries]),
    env: test_environment, depends: opcov, timeout: 900, suite: slow ? 'slow' : 'quick')
endforeach

subdir('system')

subdir('fuzz')
