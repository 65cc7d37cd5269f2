#include "tools/weft/kernel_names.hpp"

#include <cxxabi.h>

#include <cctype>
#include <charconv>
#include <cstdlib>
#include <memory>

namespace weft {
namespace {

constexpr std::size_t longest_name = 100;

/// It stands for the words "typeinfo name for", and what follows it is a type.
constexpr std::string_view type_prefix = "_ZTS";

/// The C++ runtime gives up on some symbols. Each begins with its scopes, as lengths and names.
std::string outermost_name(std::string_view symbol) {
  symbol.remove_prefix(std::min(symbol.find_first_of("123456789"), symbol.size()));
  std::string name;
  for (std::size_t length = 0;;) {
    const auto [rest, error] = std::from_chars(symbol.begin(), symbol.end(), length);
    symbol.remove_prefix(rest - symbol.begin());
    if (error != std::errc() || length > symbol.size()) {
      return name;
    }
    name += (name.empty() ? "" : "::") + std::string(symbol.substr(0, length));
    symbol.remove_prefix(length);
  }
}

void erase_all(std::string& text, std::string_view part) {
  for (std::size_t at = 0; (at = text.find(part, at)) != std::string::npos;) {
    text.erase(at, part.size());
  }
}

/// A lambda within a lambda is named by way of the outer one's `operator()`.
void erase_call_operators(std::string& text) {
  constexpr std::string_view call = "::operator()(";
  for (std::size_t at = 0; (at = text.find(call, at)) != std::string::npos;) {
    std::size_t end = at + call.size();
    for (int depth = 1; depth > 0 && end < text.size(); ++end) {
      depth += (text[end] == '(') - (text[end] == ')');
    }
    constexpr std::string_view qualifier = " const";
    const bool is_const = std::string_view(text).substr(end).starts_with(qualifier);
    text.erase(at, end - at + (is_const ? qualifier.size() : 0));
  }
}

bool is_in_identifier(unsigned char character) {
  return std::isalnum(character) || character == '_';
}

/// A function's name stays before its lambdas.
std::string without_namespaces(std::string_view text) {
  std::string kept;
  for (; !text.empty(); text.remove_prefix(1)) {
    if (text.starts_with("::") && text.size() > 2 && is_in_identifier(text[2]) && !kept.empty() &&
        is_in_identifier(kept.back())) {
      while (!kept.empty() && is_in_identifier(kept.back())) {
        kept.pop_back();
      }
      text.remove_prefix(2);
    }
    kept += text.front();
  }
  return kept;
}

std::string to_depth(std::string_view text, int deepest) {
  std::string kept;
  int depth = 0;
  for (const char character : text) {
    depth -= character == '>';
    if (depth <= deepest) {
      kept += character;
      kept += character == '<' && depth == deepest ? "..." : "";
    }
    depth += character == '<';
  }
  return kept;
}

}  // namespace

std::string demangled(std::string_view name) {
  if (!name.starts_with("_Z")) {
    return std::string(name);
  }
  const std::string symbol(name.starts_with(type_prefix) ? name.substr(type_prefix.size()) : name);
  const std::unique_ptr<char, decltype(&std::free)> text(
      abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr), std::free);
  if (text) {
    return text.get();
  }
  const std::string outermost = outermost_name(symbol);
  return outermost.empty() ? std::string(name) : outermost + "<...>";
}

std::string short_name(std::string_view name) {
  std::string text = demangled(name);
  erase_all(text, "sycl::_V1::");
  erase_all(text, "(anonymous namespace)::");
  erase_call_operators(text);
  if (text.size() > longest_name) {
    text = without_namespaces(text);
  }
  for (int depth = 3; depth >= 0 && text.size() > longest_name; --depth) {
    text = to_depth(text, depth);
  }
  return text;
}

void KernelTitles::add(std::string_view name, std::uint64_t program) {
  if (const auto [place, is_new] = numbers_.try_emplace({std::string(name), program}); is_new) {
    place->second = ++counts_[short_name(name)];
  }
}

std::string KernelTitles::of(std::string_view name, std::uint64_t program) const {
  const std::string text = short_name(name);
  const auto place = numbers_.find({std::string(name), program});
  const bool has_namesakes = place != numbers_.end() && counts_.at(text) > 1;
  return has_namesakes ? text + " #" + std::to_string(place->second) : text;
}

}  // namespace weft
