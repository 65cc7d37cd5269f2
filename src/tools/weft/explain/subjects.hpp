// The two places that `weft explain` gets kernels from: a file, and the run of a program.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "contract/messages.hpp"
#include "tools/weft/kernel_names.hpp"

namespace weft {

/// A variant of a kernel to be explained.
struct Subject {
  KernelRequest request;  ///< Its IR lies in the module or the journal that it came from.
  std::string title;
  std::string note;  ///< For its heading.
  double share = 0;  ///< Of a run's kernel time, in per cent.
};

/// Each kernel as a usual launch would have it compiled once hot. `local_size` may be zeros.
std::vector<Subject> subjects_of_module(const Module& module, const Target& target,
                                        const std::array<std::uint32_t, 3>& local_size);

/// Each kernel that was launched, hottest first, as the variant that it ran last. Adds them to
/// `titles`, in the order in which they first ran.
std::vector<Subject> subjects_of_run(std::string_view journal, KernelTitles& titles);

}  // namespace weft
