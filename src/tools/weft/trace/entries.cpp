#include "tools/weft/trace/entries.hpp"

#include <map>

#include "tools/weft/kernel_names.hpp"

namespace weft {
namespace {

using timeline::Kind;

/// A step towards a kernel's code has its name after this word.
constexpr std::string_view before_name = "kernel ";

std::string title_of(const Entry& entry, const KernelTitles& kernels) {
  const std::string_view text = entry.name;
  if (entry.kind == Kind::kernel) {
    return kernels.of(text, entry.amount);
  }
  const std::size_t word = text.find(before_name);
  if (entry.kind != Kind::build || word == std::string_view::npos) {
    return std::string(text);
  }
  const std::size_t begin = word + before_name.size();
  const std::size_t end = std::min(text.find(' ', begin), text.size());
  return std::string(text.substr(0, begin)) +
         kernels.of(text.substr(begin, end - begin), entry.amount) + std::string(text.substr(end));
}

void give_titles(std::vector<Entry>& entries) {
  KernelTitles kernels;
  for (const Entry& entry : entries) {
    if (entry.kind == Kind::kernel) {
      kernels.add(entry.name, entry.amount);
    }
  }
  std::map<std::pair<std::string_view, std::uint64_t>, std::shared_ptr<std::string>> titles;
  for (Entry& entry : entries) {
    const bool has_program = entry.kind == Kind::kernel || entry.kind == Kind::build;
    std::shared_ptr<std::string>& title = titles[{entry.name, has_program ? entry.amount : 0}];
    if (!title) {
      title = std::make_shared<std::string>(title_of(entry, kernels));
    }
    entry.title = title;
  }
}

}  // namespace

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
  give_titles(entries);
  return entries;
}

}  // namespace weft
