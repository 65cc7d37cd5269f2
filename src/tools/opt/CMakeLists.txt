# For tests and for work on the compiler; it is not installed.
add_executable(weft-opt cpu_passes.cpp main.cpp passes.cpp)
target_link_libraries(weft-opt PRIVATE weft_compiler)
