include(${PROJECT_SOURCE_DIR}/cmake/StaticLlvm.cmake)

weft_library(weft_compiler weft_builtins weft_contract SPIRV-Tools)
weft_link_llvm(weft_compiler)

# The front end embeds the header that declares OpenCL C's types.
set_source_files_properties(frontend/source_files.cpp PROPERTIES
                            COMPILE_OPTIONS --embed-dir=${WEFT_LLVM_ROOT}/lib/clang/22/include)
