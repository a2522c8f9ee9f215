# libFuzzer targets, which scripts/fuzz builds with clang and runs.
foreach name : [
  'config',
  'formula',
  'lists',
  'model',
  'parser',
  'source',
  'template',
]
  executable('fuzz-' + name, name + '.c', 'support.c', dependencies: opcov_core, link_args: '-fsanitize=fuzzer',
    build_by_default: false)
endforeach
