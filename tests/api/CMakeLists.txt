# libweft-simulated.so is Weft with two simulated GPUs in place of NVIDIA's, and weft-stress drives
# whichever library the loader is given.
file(GLOB icd_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/icd/*.cpp)

function(weft_simulated_library name)
  add_library(${name} MODULE simulated_gpu.cpp ${icd_sources} ${ARGN})
  target_link_options(${name} PRIVATE LINKER:-Bsymbolic LINKER:-z,nodelete)
  add_dependencies(${name} weft-compiler)
endfunction()

weft_simulated_library(weft-simulated)
target_link_libraries(weft-simulated PRIVATE weft_api weft_cpu)

function(weft_stress_program name)
  add_executable(${name} stress.cpp)
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(${name} PRIVATE OpenCL)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
endfunction()

weft_stress_program(weft-stress)

add_executable(weft-print-topology print_topology.cpp)
target_link_libraries(weft-print-topology PRIVATE weft_cpu)
set_target_properties(weft-print-topology PROPERTIES
                      RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)

# The simulated library and the stress program under each sanitizer. They compile the whole library
# again, so only the target `sanitized` builds them.
set(library_sources)
foreach(part weft_support weft_contract weft_programs weft_runtime weft_cpu weft_api)
  list(APPEND library_sources $<TARGET_PROPERTY:${part},SOURCES>)
endforeach()

add_custom_target(sanitized)
foreach(sanitizer thread address)
  weft_simulated_library(weft-simulated-${sanitizer} ${library_sources})
  target_include_directories(weft-simulated-${sanitizer} PRIVATE ${PROJECT_SOURCE_DIR}/src)
  target_compile_definitions(weft-simulated-${sanitizer}
                             PRIVATE $<TARGET_PROPERTY:weft_api,COMPILE_DEFINITIONS>)
  target_precompile_headers(weft-simulated-${sanitizer} PRIVATE <algorithm> <chrono>
                            <condition_variable> <functional> <map> <memory> <ranges> <thread>)
  weft_stress_program(weft-stress-${sanitizer})
  foreach(target weft-simulated-${sanitizer} weft-stress-${sanitizer})
    target_compile_options(${target} PRIVATE -fsanitize=${sanitizer} -O1 -gline-tables-only)
    target_link_options(${target} PRIVATE -fsanitize=${sanitizer})
    set_target_properties(${target} PROPERTIES EXCLUDE_FROM_ALL ON)
    add_dependencies(sanitized ${target})
  endforeach()
endforeach()
