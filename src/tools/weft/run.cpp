// `weft run -- PROGRAM ARGS`.
#include "tools/weft/run.hpp"

#include <unistd.h>

#include <memory>

#include "common/failure.hpp"
#include "common/own_library.hpp"
#include "tools/weft/subcommands.hpp"

namespace weft {

void exec_on_weft(const std::vector<std::string>& words) {
  select_own_library();
  std::vector<char*> arguments;
  for (const std::string& word : words) {
    arguments.push_back(const_cast<char*>(word.c_str()));
  }
  arguments.push_back(nullptr);
  execvp(arguments.front(), arguments.data());
  throw_errno("cannot run " + words.front());
}

void define_run(Command& command) {
  const auto words = std::make_shared<std::vector<std::string>>();
  command.wraps(*words);
  command.action = [words]() -> int { exec_on_weft(*words); };
}

}  // namespace weft
