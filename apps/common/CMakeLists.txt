find_package(OpenCL REQUIRED)
find_package(PNG REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(weft_common STATIC ${sources})
target_include_directories(weft_common PUBLIC ${PROJECT_SOURCE_DIR}/apps)
target_compile_definitions(weft_common PRIVATE WEFT_VERSION="${PROJECT_VERSION}")
# Kernels are kept in .cl files and brought in with #embed.
target_compile_options(weft_common PUBLIC -Wno-c23-extensions)
target_link_libraries(weft_common PUBLIC OpenCL::OpenCL PRIVATE PNG::PNG)

# Optimising the parser would triple its compile time, to save microseconds.
set_source_files_properties(command_line.cpp PROPERTIES COMPILE_OPTIONS -O0)
