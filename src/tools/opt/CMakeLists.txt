# For tests and for work on the compiler; it is not installed.
add_executable(weft-opt main.cpp passes.cpp)
target_link_libraries(weft-opt PRIVATE weft_compiler)
