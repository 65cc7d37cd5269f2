// A timeline's records, read back.
#pragma once

#include <string_view>
#include <vector>

#include "support/timeline.hpp"

namespace weft {

struct Entry : timeline::Record {
  std::string_view name;

  bool is_command() const {
    return kind == timeline::Kind::kernel || kind == timeline::Kind::transfer;
  }
};

/// The whole records among `bytes`, which their names point into.
std::vector<Entry> read_entries(std::string_view bytes);

}  // namespace weft
