// What a target is asked to compile.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "contract/signature.hpp"
#include "contract/variant.hpp"

namespace weft {

/// One decision of the compiler's, for `weft explain`.
struct Remark {
  std::string file;
  std::uint32_t line = 0;  ///< Zero for the kernel as a whole.
  std::string text;
  std::string advice;  ///< A change to the source that would help, if there is one.
};

enum class Output : std::uint8_t { loadable, ir, assembly };

struct Job {
  const KernelSignature& signature;
  const Target& target;
  const Variant& variant;
  Output output = Output::loadable;        ///< What KernelCode::image is to hold.
  std::vector<Remark>* remarks = nullptr;  ///< Filled in if not null.

  std::uint32_t sub_group_size() const {
    return signature.required_sub_group_size ? signature.required_sub_group_size
                                             : target.sub_group_size;
  }
};

}  // namespace weft
