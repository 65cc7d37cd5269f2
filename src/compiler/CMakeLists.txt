weft_library(weft_compiler weft_builtins weft_support)
target_include_directories(weft_compiler SYSTEM PUBLIC ${WEFT_LLVM_ROOT}/include)
target_link_directories(weft_compiler PUBLIC ${WEFT_LLVM_ROOT}/lib)
target_link_libraries(weft_compiler PUBLIC lldELF lldCommon clang-cpp LLVM z zstd)
