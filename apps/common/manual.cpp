#include "common/manual.hpp"

#include <algorithm>

namespace weft {
namespace {

bool is_positional(const Option& option) { return !option.names.starts_with('-'); }

std::string joined(const std::vector<std::string>& words, const std::string& separator) {
  std::string text;
  for (const std::string& word : words) {
    text += (text.empty() ? "" : separator) + word;
  }
  return text;
}

std::string names_of(const Option& option, const std::string& separator) {
  std::string names = option.names;
  const std::size_t comma = names.find(',');
  return comma == std::string::npos ? names : names.replace(comma, 1, separator);
}

/// Text that roff will print as it stands.
std::string roff(const std::string& text) {
  std::string escaped = "\\&";
  for (const char letter : text) {
    escaped += letter == '-' ? "\\-" : letter == '\\' ? "\\e" : std::string(1, letter);
  }
  return escaped;
}

std::string synopsis(const Command& command, const std::string& path) {
  std::string text;
  if (command.action) {
    std::string rest = command.options.empty() ? "" : " [OPTION...]";
    for (const Option& option : command.options) {
      if (is_positional(option)) {
        rest += option.is_required ? " " + option.names : " [" + option.names + "]";
      }
    }
    rest += command.wrapped_command != nullptr ? " -- PROGRAM [ARGUMENT...]" : "";
    text = "\\fB" + roff(path) + "\\fR" + roff(rest) + "\n.br\n";
  }
  for (const Command& subcommand : command.subcommands) {
    text += synopsis(subcommand, path + " " + subcommand.name);
  }
  return text;
}

std::string description(const Command& command, const std::string& path) {
  std::string text = roff(command.summary) + ".\n";
  for (const Option& option : command.options) {
    text += ".TP\n\\fB" + roff(names_of(option, ", ")) + "\\fR";
    text += is_positional(option) ? "\n" : " \\fI" + roff(option.placeholder) + "\\fR\n";
    text += roff(option.help);
    text += option.choices.empty() ? "" : roff(": " + joined(option.choices, ", "));
    text += option.default_text.empty() ? "" : roff(" (default: " + option.default_text + ")");
    text += ".\n";
  }
  for (const Command& subcommand : command.subcommands) {
    const std::string name = path + " " + subcommand.name;
    text += ".SS " + roff(name) + "\n" + description(subcommand, name);
  }
  return text;
}

/// Arms of a shell `case` on "COMMAND:PREVIOUS-WORD" that set `words` to what may come next.
std::string completion_arms(const Command& command, const std::string& path) {
  std::string arms;
  std::vector<std::string> words = {"--help"};
  bool takes_words = !command.subcommands.empty();
  for (const Command& subcommand : command.subcommands) {
    arms += completion_arms(subcommand, path + "/" + subcommand.name);
    words.push_back(subcommand.name);
  }
  for (const Option& option : command.options) {
    if (is_positional(option)) {
      words.insert(words.end(), option.choices.begin(), option.choices.end());
      takes_words = takes_words || !option.choices.empty();
      continue;
    }
    words.push_back(names_of(option, " "));
    if (!option.placeholder.empty()) {
      arms += "    " + path + ":" + names_of(option, "|" + path + ":") + ") words='" +
              joined(option.choices, " ") + "' ;;\n";
    }
  }
  // Otherwise a word without a dash is left to the shell, which completes it as a file's name.
  const char* condition = takes_words ? "" : "[[ $2 == -* ]] && ";
  return arms + "    " + path + ":*) " + condition + "words='" + joined(words, " ") + "' ;;\n";
}

void collect_paths(const Command& command, const std::string& path,
                   std::vector<std::string>& paths) {
  paths.push_back(path);
  for (const Command& subcommand : command.subcommands) {
    collect_paths(subcommand, path + "/" + subcommand.name, paths);
  }
}

}  // namespace

std::string man_page(const Command& program) {
  std::string page = ".TH " + program.name + " 1 \"\" \"Weft " WEFT_VERSION "\"\n";
  page += ".SH NAME\n" + program.name + " \\- " + roff(program.summary) + "\n";
  page += ".SH SYNOPSIS\n" + synopsis(program, program.name);
  page += ".SH DESCRIPTION\n" + description(program, program.name);
  page += ".SH EXIT STATUS\n0 on success, 1 on failure, 2 for a bad command line.\n";
  return page + ".SH SEE ALSO\nThe manual, in share/doc/weft.\n";
}

std::string bash_completion(const Command& program) {
  std::vector<std::string> paths;
  collect_paths(program, program.name, paths);
  std::string function = "_" + program.name;
  std::ranges::replace(function, '-', '_');

  std::string script = function + "() {\n";
  script += "  local command=" + program.name + " word words=\n";
  script += "  for word in \"${COMP_WORDS[@]:1:COMP_CWORD-1}\"; do\n";
  script += "    case $command/$word in " + joined(paths, "|") + ") command+=/$word ;; esac\n";
  script += "  done\n";
  script += "  case $command:$3 in\n" + completion_arms(program, program.name) + "  esac\n";
  script += "  mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$2\")\n";
  return script + "}\ncomplete -o default -F " + function + " " + program.name + "\n";
}

}  // namespace weft
