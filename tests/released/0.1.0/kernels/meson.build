# Builds alone, or as a subproject that provides opcov_kernels_dep.
project('opcov_kernels', 'c', default_options: ['c_std=c11', 'buildtype=debugoptimized'])

kernels = [
  'add_f32',
  'add_qs8',
  'ramp_f32',
  'softmax_f32',
  'tanh_f32',
  'tanh_qs8',
  # opcov scaffold adds to this list above this line.
]

sources = []
foreach kernel : kernels
  sources += kernel + '_ref.c'
  if host_machine.cpu_family() == 'aarch64'
    sources += kernel + '_neon.c'
  endif
endforeach

libm = meson.get_compiler('c').find_library('m', required: false)
opcov_kernels = static_library('opcov_kernels', sources, c_args: '-ffp-contract=off', dependencies: libm)
opcov_kernels_dep = declare_dependency(link_with: opcov_kernels, include_directories: '.', dependencies: libm)
