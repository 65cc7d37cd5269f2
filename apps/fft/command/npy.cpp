// NumPy's .npy files: a magic string, a Python dictionary that describes the array, and the values.
#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>
#include <stdexcept>

#include "common/command_line.hpp"
#include "common/text.hpp"
#include "fft/command/array.hpp"

namespace weft::fft {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr std::string_view magic = "\x93NUMPY";

template <typename Stored>
Stored read_as(const char* bytes) {
  Stored value;
  std::memcpy(&value, bytes, sizeof value);
  return value;
}

template <typename Stored, typename Kept>
void convert(const char* from, char* to) {
  const auto value = static_cast<Kept>(read_as<Stored>(from));
  std::memcpy(to, &value, sizeof value);
}

struct Type {
  std::string_view code;
  /// Of the number, or of each part of a complex one.
  std::size_t part_bytes;
  Precision precision;
  void (*convert_part)(const char* from, char* to);

  std::size_t parts() const { return code.starts_with('c') ? 2 : 1; }
};

constexpr Type types[] = {
    {"f2", 2, Precision::float32, convert<_Float16, float>},
    {"f4", 4, Precision::float32, convert<float, float>},
    {"c8", 4, Precision::float32, convert<float, float>},
    {"f8", 8, Precision::float64, convert<double, double>},
    {"c16", 8, Precision::float64, convert<double, double>},
    {"b1", 1, Precision::float64, convert<std::uint8_t, double>},
    {"i1", 1, Precision::float64, convert<std::int8_t, double>},
    {"u1", 1, Precision::float64, convert<std::uint8_t, double>},
    {"i2", 2, Precision::float64, convert<std::int16_t, double>},
    {"u2", 2, Precision::float64, convert<std::uint16_t, double>},
    {"i4", 4, Precision::float64, convert<std::int32_t, double>},
    {"u4", 4, Precision::float64, convert<std::uint32_t, double>},
    {"i8", 8, Precision::float64, convert<std::int64_t, double>},
    {"u8", 8, Precision::float64, convert<std::uint64_t, double>},
};

struct Header {
  const Type* type;
  bool is_big_endian;
  bool is_fortran_order;
  std::vector<std::size_t> shape;
};

std::string_view take(std::string_view& rest, std::size_t size, const char* what) {
  if (rest.size() < size) {
    throw std::runtime_error(
        formatted("the file is truncated: its %s needs %zu bytes, and only %zu are left", what,
                  size, rest.size()));
  }
  const std::string_view taken = rest.substr(0, size);
  rest.remove_prefix(size);
  return taken;
}

/// The dictionary's text from a key's value on.
std::string_view value_of(std::string_view dictionary, std::string_view key) {
  const std::size_t colon = dictionary.find(':', dictionary.find(key));
  const std::size_t start = dictionary.find_first_not_of(": ", colon);
  if (start == std::string_view::npos) {
    throw std::runtime_error("its header is damaged: it has no " + std::string(key));
  }
  return dictionary.substr(start);
}

std::vector<std::size_t> parse_shape(std::string_view text) {
  const std::size_t end = text.find(')');
  if (!text.starts_with('(') || end == std::string_view::npos) {
    throw std::runtime_error("its header is damaged: the shape is not a tuple");
  }
  constexpr char between[] = "(, L";  // Python 2 wrote long integers with an L.
  std::vector<std::size_t> shape;
  for (std::size_t at = text.find_first_not_of(between); at < end;) {
    const std::size_t stop = std::min(text.find_first_of(between, at), end);
    shape.push_back(parse_count(std::string(text.substr(at, stop - at)), 0, SIZE_MAX));
    at = text.find_first_not_of(between, stop);
  }
  return shape;
}

Header take_header(std::string_view& rest) {
  const int version = take(rest, magic.size() + 2, "header")[magic.size()];
  if (version < 1 || version > 3) {
    throw std::runtime_error(formatted("version %d of the .npy format is unknown", version));
  }
  const std::size_t length = version == 1 ? read_as<std::uint16_t>(take(rest, 2, "header").data())
                                          : read_as<std::uint32_t>(take(rest, 4, "header").data());
  const std::string_view dictionary = take(rest, length, "header");

  // Such as '<f8': a quote, the byte order, and a code.
  std::string_view description = value_of(dictionary, "descr");
  description = description.substr(0, description.find_first_of("'\"", 1));
  const std::string_view code = description.substr(std::min<std::size_t>(2, description.size()));
  const Type* type = std::ranges::find(types, code, &Type::code);
  if (type == std::end(types)) {
    throw std::runtime_error(
        "its values are not integers, or floats or complex numbers of up to "
        "double precision");
  }
  return {type, description[1] == '>', value_of(dictionary, "fortran_order").starts_with("True"),
          parse_shape(value_of(dictionary, "shape"))};
}

/// Where a value lies in Fortran order, given where it lies in C order.
std::size_t fortran_index(std::size_t index, const std::vector<std::size_t>& shape) {
  std::size_t reversed = 0;
  for (auto side = shape.rbegin(); side != shape.rend(); index /= *side++) {
    reversed = reversed * *side + index % *side;
  }
  return reversed;
}

}  // namespace

bool is_npy(std::string_view file) {
  return !file.empty() && magic.starts_with(file.substr(0, magic.size()));
}

Array parse_npy(std::string_view file) {
  const Header header = take_header(file);
  const Type& type = *header.type;
  const std::size_t stored_bytes = type.parts() * type.part_bytes;
  std::size_t bytes = stored_bytes;
  for (const std::size_t side : header.shape) {
    if (__builtin_mul_overflow(bytes, side, &bytes)) {
      throw std::runtime_error("its header gives an impossible size");
    }
  }
  const std::string_view values = take(file, bytes, "array");

  Array array{header.shape, type.precision, type.parts() == 2};
  array.bytes.resize(bytes / stored_bytes * array.value_bytes());
  char* to = array.bytes.data();
  for (std::size_t index = 0; index < array.size(); ++index) {
    const std::size_t from = header.is_fortran_order ? fortran_index(index, header.shape) : index;
    for (std::size_t part = 0; part < type.parts(); ++part, to += real_bytes(type.precision)) {
      char number[8];
      values.copy(number, type.part_bytes, from * stored_bytes + part * type.part_bytes);
      if (header.is_big_endian) {
        std::reverse(number, number + type.part_bytes);
      }
      type.convert_part(number, to);
    }
  }
  return array;
}

void write_npy(OutputFile& file, const Array& array) {
  std::string header = formatted("{'descr': '<%c%zu', 'fortran_order': False, 'shape': (",
                                 array.is_complex ? 'c' : 'f', array.value_bytes());
  for (const std::size_t side : array.shape) {
    header += std::to_string(side) + ",";
  }
  header += "), }";
  // The values start on a multiple of 64 bytes.
  const std::size_t prefix_bytes = magic.size() + 4;
  header += std::string(63 - (prefix_bytes + header.size()) % 64, ' ') + "\n";

  const std::uint16_t version_and_length[] = {1, static_cast<std::uint16_t>(header.size())};
  file.write(magic);
  file.write(version_and_length, sizeof version_and_length);
  file.write(header);
  file.write(array.bytes);
}

}  // namespace weft::fft
