// What `weft explain` learns from the compiler, and from the library in a program that it runs.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "contract/source_place.hpp"

namespace weft {

/// One decision of the compiler's.
struct Remark {
  std::string file;
  std::uint32_t line = 0;  ///< Zero for the kernel as a whole.
  std::string text;
  std::string advice;  ///< A change to the source that would help, if there is one.
};

enum class Output : std::uint8_t { loadable, ir, assembly };

struct Explanation {
  std::vector<SourcePlace> listing;  ///< Of the kernel and all that it calls, in order.
  std::vector<Remark> remarks;
};

}  // namespace weft
