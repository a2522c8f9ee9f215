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

# Each folder of unit/ is one test program. Its meson.build sets `sources`, and any more `libraries`.
foreach suite : run_command('sh', '-c', 'cd unit && ls */meson.build | cut -d/ -f1', check: true).stdout().split()
  libraries = []
  subdir('unit' / suite)
  test(suite, executable('test-' + suite, sources, dependencies: [test_support, libraries]),
    env: test_environment, depends: opcov, timeout: 900, suite: 'unit')
endforeach

# These judge the program from outside, with other people's parsers, shells and browser.
# pytest is looked for when they run, so that a build from before it was installed cannot skip them.
test('system', find_program('env'), args: ['pytest-3', '-q', '-n', 'auto', meson.current_source_dir() / 'system'],
  env: test_environment, depends: opcov, timeout: 3600, suite: 'system', is_parallel: false)

subdir('fuzz')
