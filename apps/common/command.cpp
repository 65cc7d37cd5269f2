// Builds the description of a command line.
#include <charconv>
#include <cmath>
#include <stdexcept>
#include <utility>

#include "common/command_line.hpp"

namespace weft {
namespace {

template <typename Number>
bool parse_whole_text(const std::string& text, Number& value) {
  const char* end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data() + text.starts_with('+'), end, value);
  return error == std::errc() && stop == end;
}

}  // namespace

std::uint64_t parse_count(const std::string& text, std::uint64_t least, std::uint64_t most) {
  std::uint64_t value = 0;
  if (!parse_whole_text(text, value) || value < least || value > most) {
    throw std::runtime_error("'" + text + "' is not a whole number from " + std::to_string(least) +
                             " to " + std::to_string(most));
  }
  return value;
}

double parse_number(const std::string& text) {
  double value = 0;
  if (!parse_whole_text(text, value) || !std::isfinite(value)) {
    throw std::runtime_error("'" + text + "' is not a finite number");
  }
  return value;
}

Option& Option::required() {
  is_required = true;
  default_text.clear();
  return *this;
}

Option& Option::one_of(std::vector<std::string> values) {
  choices = std::move(values);
  return *this;
}

Command& Command::subcommand(std::string name, std::string summary) {
  return subcommands.emplace_back(Command{.name = std::move(name), .summary = std::move(summary)});
}

Option& Command::parsed(std::string names, std::string placeholder,
                        std::function<void(const std::string&)> store, std::string help) {
  return options.emplace_back(
      Option{std::move(names), std::move(placeholder), std::move(help), std::move(store)});
}

Option& Command::flag(std::string names, bool& value, std::string help) {
  const auto store = [&value](const std::string&) { value = true; };
  return parsed(std::move(names), "", store, std::move(help));
}

Option& Command::text(std::string names, std::string placeholder, std::string& value,
                      std::string help) {
  const auto store = [&value](const std::string& text) { value = text; };
  Option& option = parsed(std::move(names), std::move(placeholder), store, std::move(help));
  option.default_text = value;
  return option;
}

Option& Command::number(std::string names, double& value, std::string help) {
  const auto store = [&value](const std::string& text) { value = parse_number(text); };
  Option& option = parsed(std::move(names), "X", store, std::move(help));
  char digits[32];
  option.default_text.assign(digits, std::to_chars(digits, std::end(digits), value).ptr);
  return option;
}

Option& Command::count(std::string names, std::uint64_t& value, std::uint64_t least,
                       std::uint64_t most, std::string help) {
  const auto store = [&value, least, most](const std::string& text) {
    value = parse_count(text, least, most);
  };
  Option& option = parsed(std::move(names), "N", store, std::move(help));
  // A starting value that the user could not give means "not given".
  option.default_text = value >= least ? std::to_string(value) : "";
  return option;
}

}  // namespace weft
