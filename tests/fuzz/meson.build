# libFuzzer targets, which scripts/fuzz builds with clang and runs.
foreach name : [
  'formula',
]
  executable('fuzz-' + name, name + '.c', dependencies: opcov_core, link_args: '-fsanitize=fuzzer',
    build_by_default: false)
endforeach
