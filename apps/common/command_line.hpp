// How a program describes its command line. Parsing, --help, the man page and shell completion
// all follow from that description.
#pragma once

#include <cstdint>
#include <functional>
#include <list>
#include <string>
#include <vector>

namespace weft {

struct Option {
  /// "-o,--output" for an option. A name without dashes, such as "FILE", is positional.
  std::string names;
  /// Stands for the value in the help. Empty for a flag.
  std::string placeholder;
  std::string help;
  /// Takes the user's text. Throws std::runtime_error if that makes no sense.
  std::function<void(const std::string&)> store;
  std::string default_text;
  std::vector<std::string> choices;
  bool is_required = false;

  Option& required();
  Option& one_of(std::vector<std::string> values);
};

/// A program or one of its subcommands. Variables given to it must outlive the parse: keep them
/// in a std::shared_ptr that the action holds.
struct Command {
  std::string name;
  std::string summary;
  /// Runs after parsing and returns the exit status. What it throws becomes an error message.
  std::function<int()> action;
  std::list<Option> options;
  std::list<Command> subcommands;
  std::vector<std::string>* wrapped_command = nullptr;
  bool must_wrap = false;

  Command& subcommand(std::string name, std::string summary);

  Option& flag(std::string names, bool& value, std::string help);
  Option& text(std::string names, std::string placeholder, std::string& value, std::string help);
  Option& number(std::string names, double& value, std::string help);
  Option& count(std::string names, std::uint64_t& value, std::uint64_t least, std::uint64_t most,
                std::string help);
  Option& parsed(std::string names, std::string placeholder,
                 std::function<void(const std::string&)> store, std::string help);

  /// Takes `[--] PROGRAM ARGS...` after the options, untouched. There is at least one word.
  void wraps(std::vector<std::string>& words) {
    may_wrap(words);
    must_wrap = true;
  }
  /// The same, but there may be none.
  void may_wrap(std::vector<std::string>& words) { wrapped_command = &words; }
};

/// The whole of a text as a number. Both throw std::runtime_error, naming the text.
std::uint64_t parse_count(const std::string& text, std::uint64_t least, std::uint64_t most);
double parse_number(const std::string& text);

/// Parses the arguments, runs the chosen command's action and returns the exit status:
/// the action's, 1 if it threw, or 2 for a bad command line.
int run_program(const Command& program, int argc, char** argv);

}  // namespace weft
