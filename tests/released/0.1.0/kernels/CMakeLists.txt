# Builds alone, or through add_subdirectory(); link to the target opcov_kernels.
cmake_minimum_required(VERSION 3.13)
project(opcov_kernels C)

set(kernels
  add_f32
  add_qs8
  ramp_f32
  softmax_f32
  tanh_f32
  tanh_qs8
  # opcov scaffold adds to this list above this line.
)

include(CheckSymbolExists)
check_symbol_exists(__aarch64__ "" OPCOV_HAS_NEON)

add_library(opcov_kernels STATIC)
foreach(kernel IN LISTS kernels)
  target_sources(opcov_kernels PRIVATE ${kernel}_ref.c)
  if(OPCOV_HAS_NEON)
    target_sources(opcov_kernels PRIVATE ${kernel}_neon.c)
  endif()
endforeach()

target_compile_features(opcov_kernels PRIVATE c_std_11)
target_compile_options(opcov_kernels PRIVATE -ffp-contract=off $<$<CONFIG:>:-O2>)
target_include_directories(opcov_kernels PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(opcov_kernels PUBLIC m)
