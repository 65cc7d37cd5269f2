// A file of records that many threads and processes append to, and that one of Weft's tools reads.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace weft {

/// Each record is one write, so it is on file even if the process then crashes. If it cannot be
/// written, stderr says so once.
void append_to_journal(std::string_view path, std::string_view record);

/// The whole records among a journal's bytes, which they point into.
std::vector<std::string_view> split_journal(std::string_view bytes);

}  // namespace weft
