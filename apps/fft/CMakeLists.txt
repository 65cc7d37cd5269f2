file(GLOB library_sources CONFIGURE_DEPENDS *.cpp)
add_library(weft_fft STATIC ${library_sources})
target_link_libraries(weft_fft PUBLIC weft_common)

file(GLOB command_sources CONFIGURE_DEPENDS command/*.cpp)
add_executable(weft-fft ${command_sources} bench/bench.cpp)
target_link_libraries(weft-fft PRIVATE weft_fft ${CMAKE_DL_LIBS})

# `weft-fft bench` knows the other libraries whose headers are installed. It links none of them.
function(add_rival name header)
  string(TOUPPER ${name} upper)
  find_path(${upper}_HEADERS ${header})
  if(${upper}_HEADERS)
    target_sources(weft-fft PRIVATE bench/${name}.cpp)
    target_include_directories(weft-fft SYSTEM PRIVATE ${${upper}_HEADERS})
    set_property(SOURCE bench/bench.cpp APPEND PROPERTY COMPILE_DEFINITIONS HAVE_${upper})
  endif()
endfunction()

add_rival(fftw fftw3.h)
add_rival(clfft clFFT.h)
add_rival(vkfft vkFFT.h)

# VkFFT's header is its whole kernel generator, which takes minutes to optimise and is not timed.
set_source_files_properties(bench/vkfft.cpp PROPERTIES COMPILE_OPTIONS -O0)
