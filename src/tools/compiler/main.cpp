// weft-compiler: the process that holds Clang and LLVM. The library starts it and sends it
// requests. It can also be run by hand on one file.
#include <sys/resource.h>

#include <algorithm>
#include <string_view>
#include <vector>

#include "contract/messages.hpp"
#include "tools/compiler/by_hand.hpp"
#include "tools/compiler/serve.hpp"

namespace {

/// Clang recurses on long expressions and chains of `else if`. Linux leaves at least 128 MiB free
/// below the main stack, so it can grow this far even though the process has already started.
void allow_deep_recursion() {
  constexpr rlim_t stack_bytes = 120 << 20;
  rlimit limit{};
  getrlimit(RLIMIT_STACK, &limit);
  limit.rlim_cur = std::min(stack_bytes, limit.rlim_max);
  setrlimit(RLIMIT_STACK, &limit);
}

}  // namespace

int main(int argc, char** argv) {
  allow_deep_recursion();
  const std::vector<std::string_view> arguments(argv + 1, argv + argc);
  if (arguments.size() == 2 && arguments[0] == weft::serve_option) {
    weft::serve(arguments[1]);
  }
  return weft::compile_by_hand(arguments);
}
