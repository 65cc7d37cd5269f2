// `weft run -- PROGRAM ARGS`.
#include <unistd.h>

#include <memory>
#include <string>
#include <vector>

#include "common/failure.hpp"
#include "common/own_library.hpp"
#include "tools/weft/subcommands.hpp"
#include "tools/weft/watched_run.hpp"

namespace weft {
namespace {

[[noreturn]] void exec_on_weft(const std::vector<std::string>& words) {
  select_own_library();
  const std::vector<char*> arguments = argument_vector(words);
  execvp(arguments.front(), arguments.data());
  throw_errno("cannot run " + words.front());
}

}  // namespace

void define_run(Command& command) {
  const auto words = std::make_shared<std::vector<std::string>>();
  command.wraps(*words);
  command.action = [words]() -> int { exec_on_weft(*words); };
}

}  // namespace weft
