// Reads and writes signals as columns of text. Where a file could mean two things, it is refused.
#include <algorithm>
#include <charconv>
#include <cstdio>
#include <cstring>
#include <stdexcept>

#include "common/text.hpp"
#include "fft/command/array.hpp"
#include "fft/command/headings.hpp"
#include "fft/command/text_table.hpp"

namespace weft::fft {
namespace {

std::string in_quotes(std::string_view cell) { return "'" + excerpt(cell, 40) + "'"; }

[[noreturn]] void refuse(const TextRow& row, const std::string& why) {
  throw std::runtime_error(formatted("line %zu: %s", row.line, why.c_str()));
}

/// "1,234" may be a fraction or a thousand; "1,23" and "0,123" can only be fractions.
bool could_be_thousands(std::string_view cell) {
  const std::size_t first = cell.find_first_not_of("+-");
  const std::size_t comma = cell.find(',');
  return comma + 4 == cell.size() && comma > first && comma <= first + 3 && cell[first] != '0';
}

char find_decimal_mark(Rows rows, const std::vector<std::size_t>& columns) {
  const TextRow* doubtful = nullptr;
  for (const TextRow& row : rows) {
    for (const std::size_t column : columns) {
      if (row.cells[column].find(',') == std::string_view::npos) {
        continue;
      }
      if (!could_be_thousands(row.cells[column])) {
        return parse_cell(row.cells[column], ',') ? ',' : '.';
      }
      doubtful = doubtful != nullptr ? doubtful : &row;
    }
  }
  if (doubtful != nullptr) {
    refuse(*doubtful,
           "a comma may mark decimals or thousands here; give --decimal comma, or save "
           "the file without separators of thousands");
  }
  return '.';
}

/// Lines such as "3,14" are two columns of whole numbers, or one column with decimal commas.
void refuse_if_commas_are_doubtful(Rows headings, Rows rows) {
  const auto could_be_one_number = [](const TextRow& row) {
    const auto& cells = row.cells;
    return cells.size() == 1 || (cells.size() == 2 && cells[0].end() + 1 == cells[1].begin() &&
                                 !cells[1].starts_with('-') &&
                                 parse_cell({cells[0].begin(), cells[1].end()}, ',').has_value());
  };
  const auto pair =
      std::ranges::find_if(rows, [](const auto& row) { return row.cells.size() > 1; });
  const bool has_two_names = !headings.empty() && headings.back().cells.size() == 2;
  if (!has_two_names && pair != rows.end() && std::ranges::all_of(rows, could_be_one_number)) {
    refuse(rows.back(),
           "the comma may mark decimals or part two columns; give --decimal comma for "
           "one column, or --decimal point for two");
  }
}

/// In a single column, an empty line is how a missing value is saved, unless all are double-spaced.
void refuse_gaps(Rows rows) {
  const auto gap = std::ranges::find_if(rows, &TextRow::follows_empty_line);
  const bool is_double_spaced =
      rows.size() > 2 && std::ranges::all_of(rows.subspan(1), &TextRow::follows_empty_line);
  if (gap != rows.end() && !is_double_spaced) {
    refuse({gap->line - 1}, "it is empty, which may be a missing value; fill it in or delete it");
  }
}

std::size_t find_column(const std::string& name, Rows headings, std::size_t width) {
  for (const TextRow& row : headings) {
    const std::size_t column = std::ranges::find(row.cells, name) - row.cells.begin();
    if (column < row.cells.size() && row.cells.size() == width) {
      return column;
    }
  }
  for (std::size_t column = 0; column < width; ++column) {
    if (name == std::to_string(column + 1)) {
      return column;
    }
  }
  throw std::runtime_error(
      formatted("it has no column %s, and %zu in all", in_quotes(name).c_str(), width));
}

std::vector<std::size_t> choose_columns(const ColumnOptions& options, Rows headings, Rows rows) {
  const std::size_t width = rows.front().cells.size();
  for (const TextRow& row : rows) {
    if (row.cells.size() != width) {
      refuse(row, formatted("it has %zu columns, but line %zu has %zu", row.cells.size(),
                            rows.front().line, width));
    }
  }
  std::vector<std::size_t> columns;
  for (const std::string& name : options.wanted) {
    columns.push_back(find_column(name, headings, width));
  }
  for (std::size_t column = 0; options.wanted.empty() && column < width; ++column) {
    // An empty column beside others is a spreadsheet's margin.
    if (width == 1 ||
        std::ranges::any_of(rows, [&](const TextRow& row) { return !row.cells[column].empty(); })) {
      columns.push_back(column);
    }
  }
  return columns;
}

Array read_values(Rows rows, const std::vector<std::size_t>& columns, char decimal_mark) {
  Array array{.shape = {columns.size(), rows.size()}};
  std::vector<std::complex<double>> values;
  for (const std::size_t column : columns) {
    for (const TextRow& row : rows) {
      const auto value = parse_cell(row.cells[column], decimal_mark);
      if (!value) {
        refuse(row, formatted("%s in column %zu is not a plain, finite number (--columns picks the "
                              "columns to read)",
                              in_quotes(row.cells[column]).c_str(), column + 1));
      }
      values.push_back(*value);
      array.is_complex = array.is_complex || value->imag() != 0;
    }
  }
  for (const std::complex<double>& value : values) {
    array.bytes.append(reinterpret_cast<const char*>(&value), array.value_bytes());
  }
  if (columns.size() == 1) {
    array.shape = {rows.size()};
  }
  return array;
}

/// A word in place of the first value cannot be told from a header, so the user is shown it.
void report(Rows headings, Rows rows, std::size_t columns) {
  if (!headings.empty()) {
    std::fprintf(stderr, "Took everything up to line %zu, %s, for titles and headers\n",
                 headings.back().line, in_quotes(headings.back().cells.back()).c_str());
  }
  std::fprintf(stderr, "Read %zu rows in %zu of %zu columns, from line %zu to line %zu\n",
               rows.size(), columns, rows.front().cells.size(), rows.front().line,
               rows.back().line);
}

/// The fewest digits that read back as the same number.
template <typename Real>
void append_number(std::string& line, const char* bytes) {
  Real value;
  std::memcpy(&value, bytes, sizeof value);
  char digits[32];
  line.append(digits, std::to_chars(digits, std::end(digits), value).ptr);
}

}  // namespace

Array parse_columns(std::string_view text, const ColumnOptions& options) {
  const TextTable table = split_table(text, options.decimal_mark == ',');
  const Rows headings = Rows(table.rows).first(count_headings(table.rows));
  const Rows rows = Rows(table.rows).subspan(headings.size());
  if (rows.empty()) {
    throw std::runtime_error(
        "it holds no numbers: it is neither a .npy file nor columns of numbers");
  }
  if (table.separator == ',' && options.decimal_mark == 0) {
    refuse_if_commas_are_doubtful(headings, rows);
  }
  const std::vector<std::size_t> columns = choose_columns(options, headings, rows);
  if (rows.size() == 1 && columns.size() > 1) {
    refuse(rows.front(), "it is the only row, but each signal runs down a column");
  }
  if (rows.front().cells.size() == 1) {
    refuse_gaps(rows);
  }
  const char mark = options.decimal_mark;
  Array array = read_values(rows, columns, mark != 0 ? mark : find_decimal_mark(rows, columns));
  report(headings, rows, columns.size());
  return array;
}

void write_columns(OutputFile& file, const Array& array, char separator) {
  const std::size_t length = array.shape.back();
  const std::size_t part_bytes = real_bytes(array.precision);
  const auto append =
      array.precision == Precision::float32 ? append_number<float> : append_number<double>;
  for (std::size_t row = 0; row < length; ++row) {
    std::string line;
    for (std::size_t index = row; index < array.size(); index += length) {
      for (std::size_t part = 0; part < array.value_bytes(); part += part_bytes) {
        append(line, &array.bytes[index * array.value_bytes() + part]);
        line += separator;
      }
    }
    line.back() = '\n';
    file.write(line);
  }
}

}  // namespace weft::fft
