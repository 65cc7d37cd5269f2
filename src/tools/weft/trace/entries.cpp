#include "tools/weft/trace/entries.hpp"

namespace weft {

std::vector<Entry> read_entries(std::string_view bytes) {
  std::vector<Entry> entries;
  timeline::Record record;
  while (bytes.copy(reinterpret_cast<char*>(&record), sizeof record) == sizeof record) {
    bytes.remove_prefix(sizeof record);
    if (record.name_size > bytes.size()) {
      break;
    }
    entries.push_back({record, bytes.substr(0, record.name_size)});
    bytes.remove_prefix(record.name_size);
  }
  return entries;
}

}  // namespace weft
