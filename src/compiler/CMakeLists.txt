weft_library(weft_compiler weft_builtins weft_contract)
target_include_directories(weft_compiler SYSTEM PUBLIC ${WEFT_LLVM_ROOT}/include)
target_link_directories(weft_compiler PUBLIC ${WEFT_LLVM_ROOT}/lib)

# Linked statically, at a fixed address, the compiler starts in 3 ms. With LLVM's shared libraries
# it takes 20, which is as long as a small kernel takes to compile. lld takes only what is used.
file(GLOB llvm_archives RELATIVE ${WEFT_LLVM_ROOT}/lib
     ${WEFT_LLVM_ROOT}/lib/libclang[A-Z]*.a ${WEFT_LLVM_ROOT}/lib/libLLVM*.a)
list(TRANSFORM llvm_archives PREPEND -l:)
target_link_libraries(weft_compiler PUBLIC lldELF lldCommon ${llvm_archives} SPIRV-Tools z zstd)
target_link_options(weft_compiler INTERFACE -no-pie -static-libstdc++ -static-libgcc
                    # Only lld's link-time optimiser asks for Polly, and it is never run.
                    LINKER:--defsym=_Z18getPollyPluginInfov=0)

# The front end embeds the header that declares OpenCL C's types.
set_source_files_properties(frontend/source_files.cpp PROPERTIES
                            COMPILE_OPTIONS --embed-dir=${WEFT_LLVM_ROOT}/lib/clang/22/include)
