add_test(NAME passes
         COMMAND ${WEFT_LLVM_ROOT}/bin/lit -sv ${CMAKE_CURRENT_SOURCE_DIR}
                 -Dbuild=${PROJECT_BINARY_DIR} -Dllvm=${WEFT_LLVM_ROOT})
