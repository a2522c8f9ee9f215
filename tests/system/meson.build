# These judge the program from outside, with other people's parsers, shells and browser.
# pytest is looked for when they run, so that a build from before it was installed cannot skip them.
env = find_program('env')

foreach name, suite : {
  'bench': 'slow',
  'browser': 'slow',
  'cases': 'quick',
  'check': 'slow',
  'check_interrupt': 'slow',
  'check_source': 'slow',
  'check_sweep': 'slow',
  'diff': 'quick',
  'docs': 'slow',
  'formats': 'quick',
  'gates': 'quick',
  'install': 'slow',
  'kernels': 'slow',
  'onnx': 'slow',
  'odd_files': 'quick',
  'planted': 'slow',
  'project': 'quick',
  'references': 'slow',
  'scaffold': 'quick',
  'schemas': 'quick',
  'shaped': 'slow',
  'writes': 'quick',
}
  test('system-' + name, env, args: ['pytest-3', '-q', '-p', 'no:cacheprovider', files('test_@0@.py'.format(name))],
    env: test_environment, depends: opcov, timeout: 900, suite: suite, priority: name == 'install' ? 1 : 0)
endforeach
