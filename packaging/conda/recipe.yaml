# In a checkout, after scripts/setup, with rattler-build and patchelf installed:
#   rattler-build build -r packaging/conda -c conda-forge --output-dir build-conda
context:
  llvm: "22"

package:
  name: opcov
  version: 0.2.0

source:
  path: ../..
  use_gitignore: false # The tree-sitter sources in grammars/node_modules are needed.
  filter:
    exclude: [.git, .git/**, build/**, build-*/**]

build:
  number: 0
  script:
    # cJSON comes from the build machine, and goes into the package.
    - cjson() { /usr/bin/env -i /usr/bin/pkg-config --variable="$1" libcjson; }
    - mkdir -p cjson && cp "$(cjson includedir)/cjson/cJSON.h" cjson
    - cp -L "$(cjson libdir)/libcjson.so.1" "$PREFIX/lib"
    - >
      printf 'Name: cJSON\nDescription: JSON\nVersion: 1\nCflags: -I%s\nLibs: %s\n'
      "$PWD/cjson" "$PREFIX/lib/libcjson.so.1" >cjson/libcjson.pc
    - export PKG_CONFIG_PATH="$PWD/cjson:$PKG_CONFIG_PATH"
    - meson setup build $MESON_ARGS -Dtests=false
    - meson install -C build

requirements:
  build:
    - ${{ compiler('c') }}
    - ${{ stdlib('c') }}
    - meson >=1.0
    - ninja
    - pkg-config
    - python
  host:
    - glib >=2.72
    - yaml
    - clangdev ${{ llvm }}.*
  run:
    - git
    - libclang13 ${{ llvm }}.*
    - clang-${{ llvm }} # for stddef.h and the like
  ignore_run_exports:
    from_package: [clangdev]

tests:
  - script:
      - opcov --version
      - opcov scan "$PREFIX/share/doc/opcov/examples/ci" --strict
      - cp -r "$PREFIX/share/doc/opcov/examples/ci" project
      - >
        sed -i 's/.*OP_RELU.*/#ifndef WITHOUT\n&\n#endif/; 1i #include <stddef.h>' project/backends/npu/lower.c
      - opcov scan project -DOTHER --strict --format csv | grep relu,unary,npu,supported

about:
  summary: Op coverage scanner and kernel scaffolder for ML backends
  license: MIT
  license_file: LICENSE
