// Answers the library's requests, one at a time.
#pragma once

#include <string_view>

namespace weft {

/// Ends the process when the library closes the socket, even in mid-build, or has long been silent.
[[noreturn]] void serve(std::string_view library_version);

}  // namespace weft
