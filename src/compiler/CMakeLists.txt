weft_library(weft_compiler weft_builtins weft_contract)
target_include_directories(weft_compiler SYSTEM PUBLIC ${WEFT_LLVM_ROOT}/include)
target_link_directories(weft_compiler PUBLIC ${WEFT_LLVM_ROOT}/lib)
target_link_libraries(weft_compiler PUBLIC lldELF lldCommon clang-cpp LLVM z zstd)

# The front end embeds the header that declares OpenCL C's types.
set_source_files_properties(frontend/source_files.cpp PROPERTIES
                            COMPILE_OPTIONS --embed-dir=${WEFT_LLVM_ROOT}/lib/clang/22/include)
