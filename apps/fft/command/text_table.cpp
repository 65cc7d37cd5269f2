#include "fft/command/text_table.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <string>

namespace weft::fft {
namespace {

using std::string_view;

string_view trimmed(string_view text, string_view padding = " \t") {
  text.remove_prefix(std::min(text.find_first_not_of(padding), text.size()));
  return text.substr(0, text.find_last_not_of(padding) + 1);
}

/// The first separator that is not between quotes, or the end.
std::size_t end_of_cell(string_view line, char separator) {
  bool is_quoted = false;
  std::size_t end = 0;
  for (; end < line.size() && (is_quoted || line[end] != separator); ++end) {
    is_quoted = is_quoted != (line[end] == '"');
  }
  return end;
}

std::vector<string_view> split_row(string_view line, char separator) {
  std::vector<string_view> cells;
  while (!line.empty()) {
    // Any run of spaces is one separator.
    line = separator == ' ' ? trimmed(line) : line;
    const std::size_t end = end_of_cell(line, separator);
    cells.push_back(trimmed(line.substr(0, end), " \t\""));
    line.remove_prefix(std::min(end + 1, line.size()));
  }
  while (cells.size() > 1 && cells.back().empty()) {
    cells.pop_back();
  }
  return cells;
}

struct Line {
  std::size_t number;
  bool follows_empty_line;
  string_view text;
};

/// Lines end with LF, CRLF or CR.
std::vector<Line> lines_with_content(string_view text) {
  std::vector<Line> lines;
  bool was_empty = false;
  for (std::size_t number = 1; !text.empty(); ++number) {
    const string_view line = text.substr(0, text.find_first_of("\r\n"));
    const string_view content = trimmed(line, " \t,;|\"\x1A");
    // Two quotes are how the writers of CSV mark a missing value in a single column.
    const bool is_empty = content.empty() && trimmed(line) != "\"\"";
    const bool is_comment = content.starts_with('#') && !is_spreadsheet_error(content);
    if (!is_empty && !is_comment) {
      lines.push_back({number, was_empty, line});
    }
    was_empty = is_empty;
    text.remove_prefix(line.size());
    text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<std::size_t>(text.size(), 1));
  }
  return lines;
}

/// Titles come first and may hold anything, so the last line decides.
char find_separator(string_view last_line, bool comma_is_decimal) {
  for (const char separator : string_view(comma_is_decimal ? ";|\t" : ";|\t,")) {
    if (end_of_cell(last_line, separator) < last_line.size()) {
      return separator;
    }
  }
  return end_of_cell(trimmed(last_line), ' ') < trimmed(last_line).size() ? ' ' : '\t';
}

/// Takes a number from the front of the text.
std::optional<double> take_number(string_view& text) {
  text.remove_prefix(text.starts_with('+') && !text.starts_with("+-") ? 1 : 0);
  double value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  text = {end, text.end()};
  return error == std::errc() && std::isfinite(value) ? std::optional(value) : std::nullopt;
}

}  // namespace

bool is_spreadsheet_error(string_view text) {
  constexpr string_view errors[] = {"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?"};
  return std::ranges::any_of(errors, [&](string_view error) { return text.starts_with(error); });
}

TextTable split_table(string_view text, bool comma_is_decimal) {
  const std::vector<Line> lines = lines_with_content(text);
  TextTable table{lines.empty() ? '\t' : find_separator(lines.back().text, comma_is_decimal)};
  for (const Line& line : lines) {
    table.rows.push_back(
        {line.number, line.follows_empty_line, split_row(line.text, table.separator)});
  }
  return table;
}

std::optional<std::complex<double>> parse_cell(string_view cell, char decimal_mark) {
  if (cell.find(decimal_mark == ',' ? '.' : ',') != string_view::npos) {
    return std::nullopt;
  }
  std::string plain(cell);
  std::ranges::replace(plain, ',', '.');
  // Spreadsheets write this sign in some locales, such as Swedish.
  constexpr string_view minus = "\u2212";
  for (std::size_t at = plain.find(minus); at != std::string::npos; at = plain.find(minus, at)) {
    plain.replace(at, minus.size(), "-");
  }
  // Brackets round a real number are an accountant's minus sign, so only complex ones shed theirs.
  const bool in_brackets = plain.starts_with('(') && plain.ends_with("j)");
  string_view rest = in_brackets ? trimmed(plain, "()") : plain;

  const std::optional<double> first = take_number(rest);
  if (!first || rest.empty()) {
    return first;
  }
  const auto at_unit = [&rest] { return rest == "j" || rest == "i"; };
  if (at_unit()) {
    return std::complex(0.0, *first);
  }
  const bool has_sign = rest.starts_with('+') || rest.starts_with('-');
  const std::optional<double> second = has_sign ? take_number(rest) : std::nullopt;
  return second && at_unit() ? std::optional(std::complex(*first, *second)) : std::nullopt;
}

}  // namespace weft::fft
