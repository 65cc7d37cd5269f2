# The parts of the CPU device that no OpenCL call can reach in every state.
add_executable(cpu_parts EXCLUDE_FROM_ALL parts.cpp)
target_link_libraries(cpu_parts PRIVATE weft_cpu gtest gtest_main)
set_target_properties(cpu_parts PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

add_test(NAME build_cpu_parts COMMAND ${CMAKE_COMMAND} --build ${PROJECT_BINARY_DIR} --target cpu_parts)
add_test(NAME cpu_parts COMMAND cpu_parts)
set_tests_properties(build_cpu_parts PROPERTIES FIXTURES_SETUP cpu_parts)
set_tests_properties(cpu_parts PROPERTIES FIXTURES_REQUIRED cpu_parts ENVIRONMENT WEFT_THREADS=12)
