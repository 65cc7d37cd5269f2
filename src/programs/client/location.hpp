// Where weft-compiler is, and which build of it. Neither question starts it.
#pragma once

#include <string>

#include "support/hash.hpp"

namespace weft {

/// weft/weft-compiler, beside this library.
const std::string& compiler_path();

/// For a program that holds this code outside the library. Call it before anything is built.
void use_compiler_beside(const std::string& library);

/// Part of every key in the cache. It is the same on every machine that has this build.
const Digest& compiler_identity();

}  // namespace weft
