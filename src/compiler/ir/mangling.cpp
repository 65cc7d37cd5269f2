#include "compiler/ir/mangling.hpp"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace weft {
namespace {

using namespace llvm;

constexpr StringLiteral basic_codes[] = {"v", "b", "c", "a", "h",  "s", "t",
                                         "i", "j", "l", "m", "Dh", "f", "d"};

/// Mangles types from the inside out. A type that has appeared before becomes S_, S0_, S1_...
class Mangler {
 public:
  std::string mangle(const ParameterType& type) {
    Spelling spelling{type.element, type.element};
    if (!is_contained(basic_codes, type.element)) {
      spelling = wrap(utostr(type.element.size()), spelling);
    }
    if (type.width > 1) spelling = wrap("Dv" + utostr(type.width) + "_", spelling);
    if (!type.is_pointer) return spelling.abbreviated;

    if (type.is_atomic) spelling = wrap("U7_Atomic", spelling);
    std::string qualifiers = type.address_space ? "U3AS" + utostr(type.address_space) : "";
    if (type.is_volatile) qualifiers += 'V';
    if (type.is_const) qualifiers += 'K';
    return wrap("P", wrap(qualifiers, spelling)).abbreviated;
  }

 private:
  struct Spelling {
    std::string full;
    std::string abbreviated;
  };

  /// An empty prefix makes a new type too: Clang counts the private address space, unspelled.
  Spelling wrap(const std::string& prefix, const Spelling& inner) {
    const std::string full = prefix + "(" + inner.full + ")";
    const size_t index = find(seen_, full) - seen_.begin();
    if (index == seen_.size()) {
      seen_.push_back(full);
      return {full, prefix + inner.abbreviated};
    }
    return {full, index == 0 ? "S_" : "S" + toString(APInt(32, index - 1), 36, false) + "_"};
  }

  SmallVector<std::string> seen_;
};

/// Reads what Mangler writes. Each method consumes its part, and returns false if it is malformed.
class Demangler {
 public:
  explicit Demangler(StringRef symbol) : rest_(symbol) {}

  std::optional<BuiltinName> read() {
    BuiltinName builtin;
    if (!rest_.consume_front("_Z") || !read_name(builtin.name)) return std::nullopt;
    if (rest_ == "v") return builtin;
    do {
      if (!read_parameter(builtin.parameters.emplace_back())) return std::nullopt;
    } while (!rest_.empty());
    return builtin;
  }

 private:
  bool read_name(std::string& name) {
    size_t length = 0;
    if (rest_.consumeInteger(10, length) || length > rest_.size()) return false;
    name = rest_.take_front(length);
    rest_ = rest_.drop_front(length);
    return true;
  }

  bool read_parameter(ParameterType& type) {
    if (!rest_.consume_front("P")) return read_value(type);

    unsigned space = 0;
    if (rest_.consume_front("U3AS")) {
      if (rest_.empty() || !isDigit(rest_.front())) return false;
      space = rest_.front() - '0';
      rest_ = rest_.drop_front();
    }
    const bool is_volatile = rest_.consume_front("V");
    const bool is_const = rest_.consume_front("K");
    const bool is_atomic = rest_.consume_front("U7_Atomic");
    if (!read_value(type) || type.is_pointer) return false;
    if (is_atomic) {
      type.is_atomic = true;
      seen_.push_back(type);
    }
    type.address_space = space;
    type.is_volatile = is_volatile;
    type.is_const = is_const;
    seen_.push_back(type);
    type.is_pointer = true;
    seen_.push_back(type);
    return true;
  }

  bool read_value(ParameterType& type) {
    if (rest_.consume_front("S")) return read_substitution(type);
    if (rest_.consume_front("Dv")) {
      if (rest_.consumeInteger(10, type.width) || !rest_.consume_front("_")) return false;
      if (!read_basic(type)) return false;
    } else if (read_basic(type)) {
      return true;
    } else if (!read_name(type.element)) {
      return false;
    }
    seen_.push_back(type);
    return true;
  }

  bool read_basic(ParameterType& type) {
    for (StringRef code : basic_codes) {
      if (!rest_.consume_front(code)) continue;
      type.element = code;
      return true;
    }
    return false;
  }

  bool read_substitution(ParameterType& type) {
    size_t index = 0;
    if (!rest_.consumeInteger(36, index)) ++index;
    if (!rest_.consume_front("_") || index >= seen_.size()) return false;
    type = seen_[index];
    return true;
  }

  StringRef rest_;
  SmallVector<ParameterType> seen_;
};

}  // namespace

std::string mangle(const BuiltinName& builtin) {
  std::string symbol = "_Z" + utostr(builtin.name.size()) + builtin.name;
  if (builtin.parameters.empty()) return symbol + "v";
  Mangler mangler;
  for (const ParameterType& type : builtin.parameters) symbol += mangler.mangle(type);
  return symbol;
}

std::optional<BuiltinName> demangle(StringRef symbol) { return Demangler(symbol).read(); }

}  // namespace weft
