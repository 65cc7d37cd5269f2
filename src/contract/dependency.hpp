// What a build found at a path. The library looks again before it trusts a cached build, which
// needs no preprocessor. Paths where nothing was found count too: a header may appear there.
#pragma once

#include <cstdint>
#include <string>

#include "support/hash.hpp"

namespace weft {

struct Dependency {
  enum class Found : std::uint8_t { nothing, directory, file };

  std::string path;  ///< As it was asked for, so perhaps relative to the working directory.
  Found found = Found::nothing;
  Digest contents;  ///< Of a file. Sizes and time stamps can stay the same through a change.

  bool operator==(const Dependency&) const = default;
};

/// Looks at `path` now, and leaves a file's bytes in `text`. Devices, pipes, unreadable files and
/// files past max_source_bytes count as nothing.
Dependency inspect_path(const std::string& path, std::string& text);

}  // namespace weft
