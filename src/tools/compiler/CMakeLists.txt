add_executable(weft-compiler main.cpp serve.cpp safeguards.cpp by_hand.cpp compile_kernel.cpp)
target_link_libraries(weft-compiler PRIVATE weft_compiler weft_contract)
set_target_properties(weft-compiler PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${WEFT_PRIVATE_DIRECTORY})
