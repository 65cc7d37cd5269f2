# libFuzzer targets for the parsers. ctest builds them and gives each a short, seeded run. For a
# long one:  cmake --build build --target fuzzers && build/fuzz/NAME -max_total_time=600

add_custom_target(fuzzers)
add_test(NAME build_fuzzers COMMAND ${CMAKE_COMMAND} --build ${PROJECT_BINARY_DIR} --target fuzzers)
set_tests_properties(build_fuzzers PROPERTIES FIXTURES_SETUP fuzzers)

# weft_fuzzer(NAME [FILE...]): NAME.cpp, with instrumented copies of files below src/.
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

  add_test(NAME ${target} COMMAND ${target} -seed=1 -runs=50000 -max_len=1024)
  set_tests_properties(${target} PROPERTIES FIXTURES_REQUIRED fuzzers)
endfunction()

weft_fuzzer(build_options contract/options.cpp)
weft_fuzzer(cache_entry programs/cache_entry.cpp)
weft_fuzzer(message)
weft_fuzzer(printf_buffer runtime/printf_format.cpp)
weft_fuzzer(program_binary programs/binary.cpp)
weft_fuzzer(spirv_outline programs/il.cpp)
