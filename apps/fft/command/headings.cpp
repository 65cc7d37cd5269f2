#include "fft/command/headings.hpp"

#include <strings.h>

#include <algorithm>
#include <string_view>

namespace weft::fft {
namespace {

using std::string_view;

/// Characters whose UTF-8 is as long as that of the first and last, and sorts between the two.
struct Characters {
  string_view first;
  string_view last;

  bool starts(string_view text) const {
    const string_view start = text.substr(0, first.size());
    return start.size() == first.size() && first <= start && start <= last;
  }
};

/// ASCII, full-width, Arabic, Persian, Devanagari, Bengali and Thai.
constexpr Characters digits[] = {
    {"0", "9"},           {"\uFF10", "\uFF19"}, {"\u0660", "\u0669"}, {"\u06F0", "\u06F9"},
    {"\u0966", "\u096F"}, {"\u09E6", "\u09EF"}, {"\u0E50", "\u0E59"},
};

/// What may stand before a number: spaces, signs, brackets, quotes and currencies.
constexpr Characters marks[] = {
    {" ", "/"},           {":", "@"},           {"[", "`"},           {"{", "~"},
    {"\x80", "\xB4"},  // As Windows-1252 has them. No UTF-8 character starts so.
    {"\u00A0", "\u00B4"}, {"\u2000", "\u20CF"}, {"\u2200", "\u22FF"}, {"\u3000", "\u3002"},
    {"\uFEFF", "\uFF0F"}, {"\uFF1A", "\uFF20"}, {"\uFFE0", "\uFFE6"},
};

/// Words that programs write in place of a number.
constexpr string_view non_numbers[] = {"nan", "inf", "infinity", "NA", "N/A", "null", "none"};

string_view after_marks(string_view text) {
  while (true) {
    const auto* mark =
        std::ranges::find_if(marks, [&](Characters set) { return set.starts(text); });
    if (mark == std::end(marks)) {
      return text;
    }
    text.remove_prefix(mark->first.size());
  }
}

bool starts_with_digit(string_view text) {
  return std::ranges::any_of(digits, [&](Characters set) { return set.starts(text); });
}

bool has_digit(string_view cell) {
  for (; !cell.empty(); cell.remove_prefix(1)) {
    if (starts_with_digit(cell)) {
      return true;
    }
  }
  return false;
}

/// Whether the cell is meant as a value, if perhaps a bad one.
bool looks_numeric(string_view cell) {
  const string_view rest = after_marks(cell);
  const auto is_rest = [&](string_view word) {
    return rest.size() == word.size() && strncasecmp(rest.data(), word.data(), word.size()) == 0;
  };
  return starts_with_digit(rest) || std::ranges::any_of(non_numbers, is_rest) ||
         is_spreadsheet_error(cell);
}

/// Nothing, or a mark such as "-" or "?". A longer row of marks rules off a title.
bool is_placeholder(string_view cell) { return cell.size() <= 3 && after_marks(cell).empty(); }

/// Such as "about 1.5". A whole number there is more likely part of a name, as in "Channel 1".
bool ends_with_fraction(string_view cell) {
  const string_view last_word = cell.substr(cell.find_last_of(" =") + 1);
  const char mark = last_word.find(',') == string_view::npos ? '.' : ',';
  return last_word.find(mark) != string_view::npos && parse_cell(last_word, mark).has_value();
}

std::size_t first_row_with_values(Rows rows) {
  bool has_header = false;
  for (std::size_t index = 0; index < rows.size(); ++index) {
    const auto& cells = rows[index].cells;
    const bool is_full = cells.size() == rows.back().cells.size();
    if (std::ranges::all_of(cells, looks_numeric) ||
        (is_full && std::ranges::any_of(cells, looks_numeric)) ||
        (is_full && has_header && std::ranges::any_of(cells, has_digit))) {
      return index;
    }
    has_header = is_full;
  }
  return rows.size();
}

/// Whether the last of the rows above the data may be data that has lost its values.
bool ends_with_damaged_row(Rows above, std::size_t width) {
  const auto& cells = above.back().cells;
  if (std::ranges::all_of(cells, is_placeholder)) {
    return true;
  }
  if (cells.size() < width) {
    const bool follows_header = above.size() >= 2 && above.end()[-2].cells.size() == width;
    return follows_header;
  }
  return cells.size() == 1 && ends_with_fraction(cells.front());
}

}  // namespace

std::size_t count_headings(Rows rows) {
  std::size_t count = first_row_with_values(rows);
  while (count > 0 && count < rows.size() &&
         ends_with_damaged_row(rows.first(count), rows.back().cells.size())) {
    --count;
  }
  return count;
}

}  // namespace weft::fft
