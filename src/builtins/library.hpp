// The builtin functions of OpenCL C, as many small modules of bitcode for spir64.
//
// The library spells out little. An element-wise function is there for scalars only, and a function
// of pointers for the generic address space only: the compiler derives the other overloads, unless
// the library has one by its exact name. A module may call functions that another one defines.
#pragma once

#include <string_view>

namespace weft {

/// The bitcode of the module below the folder `flavour` that defines `symbol`; empty if none does.
/// It lives as long as the process, and its address identifies the module.
///
/// "generic" serves every target. "nvptx" overrides it on that target, and "relaxed" in programs
/// that allow unsafe math.
std::string_view find_builtin_module(std::string_view symbol, std::string_view flavour);

}  // namespace weft
