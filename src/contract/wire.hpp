// Turns plain structs into bytes and back, for messages, cache entries and keys.
//
// A struct is its members in order, so adding a member needs no change here. It does change the
// bytes, which therefore mean something only to the build that wrote them.
#pragma once

#include <cstdint>
#include <cstring>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace weft::wire {

template <class T>
concept Number = std::is_integral_v<T> || std::is_enum_v<T>;

template <class T>
concept Record = std::is_class_v<T> && std::is_aggregate_v<T>;

// Binding a pack is C++26, which Clang accepts in every mode. It binds a std::array's elements too.
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wc++26-extensions"
template <class T, class Visitor>
void for_each_member(T& record, Visitor& visit) {
  auto& [... members] = record;
  (visit(members), ...);
}
#pragma clang diagnostic pop

struct Writer {
  std::string bytes;

  template <Number T>
  void operator()(const T& number) {
    bytes.append(reinterpret_cast<const char*>(&number), sizeof number);
  }

  void operator()(std::string_view text) {
    (*this)(std::uint64_t{text.size()});
    bytes.append(text);
  }

  template <class T>
  void operator()(const std::vector<T>& elements) {
    (*this)(std::uint64_t{elements.size()});
    for (const T& element : elements) {
      (*this)(element);
    }
  }

  template <class T>
  void operator()(const std::optional<T>& value) {
    (*this)(value.has_value());
    if (value) {
      (*this)(*value);
    }
  }

  template <Record T>
  void operator()(const T& record) {
    for_each_member(record, *this);
  }
};

/// Safe on any input. What it allocates is proportional to what it has read.
struct Reader {
  std::string_view rest;
  bool overran = false;

  std::string_view take(std::uint64_t size) {
    overran |= size > rest.size();
    const std::string_view taken = rest.substr(0, overran ? 0 : size);
    rest.remove_prefix(taken.size());
    return taken;
  }

  template <Number T>
  T number() {
    T value{};
    take(sizeof value).copy(reinterpret_cast<char*>(&value), sizeof value);
    return value;
  }

  template <Number T>
  void operator()(T& value) {
    value = number<T>();
  }

  void operator()(bool& flag) { flag = number<std::uint8_t>() != 0; }
  void operator()(std::string_view& text) { text = take(number<std::uint64_t>()); }
  void operator()(std::string& text) { text = take(number<std::uint64_t>()); }

  template <class T>
  void operator()(std::vector<T>& elements) {
    const auto count = number<std::uint64_t>();
    while (elements.size() < count && !overran) {
      (*this)(elements.emplace_back());
    }
  }

  template <class T>
  void operator()(std::optional<T>& value) {
    if (number<std::uint8_t>() != 0) {
      (*this)(value.emplace());
    }
  }

  template <Record T>
  void operator()(T& record) {
    for_each_member(record, *this);
  }
};

template <class... Values>
std::string encode(const Values&... values) {
  Writer writer;
  (writer(values), ...);
  return std::move(writer.bytes);
}

/// Nothing unless `bytes` hold exactly one T. Its string_views point into `bytes`.
template <class T>
std::optional<T> decode(std::string_view bytes) {
  Reader reader{bytes};
  T value{};
  reader(value);
  if (reader.overran || !reader.rest.empty()) {
    return std::nullopt;
  }
  return value;
}

}  // namespace weft::wire
