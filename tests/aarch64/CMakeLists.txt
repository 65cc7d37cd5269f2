# weft-launcher runs one kernel on the cross-compiled library. `make test-aarch64` builds it.
if(NOT WEFT_EMULATED)
  return()
endif()

add_executable(weft-launcher launcher.cpp)
target_link_libraries(weft-launcher PRIVATE weft)

# The emulated library starts this machine's own compiler, which has a back end for AArch64.
file(MAKE_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY})
file(CREATE_LINK ../../lib/weft ${WEFT_PRIVATE_DIRECTORY} SYMBOLIC)
