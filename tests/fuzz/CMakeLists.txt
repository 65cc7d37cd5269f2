# libFuzzer targets for the parsers. ctest builds them and gives each a short, seeded run. For a
# long one:  cmake --build build --target fuzzers && build/fuzz/NAME -max_total_time=600

add_custom_target(fuzzers)
add_test(NAME build_fuzzers COMMAND ${CMAKE_COMMAND} --build ${PROJECT_BINARY_DIR} --target fuzzers)
set_tests_properties(build_fuzzers PROPERTIES FIXTURES_SETUP fuzzers)

# weft_fuzzer(NAME [FILE...]): NAME.cpp, with instrumented copies of files below src/. The
# variable NAME_arguments may add to those of its test.
function(weft_fuzzer name)
  list(TRANSFORM ARGN PREPEND ${PROJECT_SOURCE_DIR}/src/ OUTPUT_VARIABLE instrumented)
  set(target fuzz_${name})
  set(sanitizers -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
  add_executable(${target} EXCLUDE_FROM_ALL ${name}.cpp ${instrumented})
  target_compile_options(${target} PRIVATE ${sanitizers} -O1 -gline-tables-only)
  target_link_options(${target} PRIVATE ${sanitizers})
  target_link_libraries(${target} PRIVATE weft_contract)
  set_target_properties(${target} PROPERTIES
                        OUTPUT_NAME ${name} RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/fuzz)
  add_dependencies(fuzzers ${target})

  add_test(NAME ${target} COMMAND ${target} -seed=1 -runs=50000 -max_len=1024
                                    ${${name}_arguments})
  set_tests_properties(${target} PROPERTIES FIXTURES_REQUIRED fuzzers)
endfunction()

weft_fuzzer(build_options contract/options.cpp)
weft_fuzzer(cache_entry programs/cache/entry.cpp)
weft_fuzzer(message)
weft_fuzzer(printf_buffer runtime/printf_format.cpp)
weft_fuzzer(program_binary programs/binary.cpp)
weft_fuzzer(spirv_outline programs/il.cpp)

# The SPIR-V reader's runs are slower, and need a module to start from.
file(GLOB spirv_reader RELATIVE ${PROJECT_SOURCE_DIR}/src CONFIGURE_DEPENDS
     ${PROJECT_SOURCE_DIR}/src/compiler/spirv/*.cpp)
set(spirv_seed ${CMAKE_CURRENT_BINARY_DIR}/seed.spv)
set(spirv_reader_arguments -runs=5000 -max_len=16384 -seed_inputs=${spirv_seed})
weft_fuzzer(spirv_reader ${spirv_reader})
add_custom_command(OUTPUT ${spirv_seed} DEPENDS spirv_seed.cl
                   COMMAND ${CMAKE_C_COMPILER} --target=spirv64 -fintegrated-objemitter -cl-std=CL3.0
                           -O1 -c ${CMAKE_CURRENT_SOURCE_DIR}/spirv_seed.cl -o ${spirv_seed})
target_sources(fuzz_spirv_reader PRIVATE ${spirv_seed})
target_link_libraries(fuzz_spirv_reader PRIVATE weft_compiler)
