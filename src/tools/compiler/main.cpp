// weft-compiler: the process that holds Clang and LLVM. The library starts it and sends it
// requests. It can also be run by hand on one file.
#include <string_view>
#include <vector>

#include "contract/messages.hpp"
#include "tools/compiler/by_hand.hpp"
#include "tools/compiler/safeguards.hpp"
#include "tools/compiler/serve.hpp"

int main(int argc, char** argv) {
  weft::allow_deep_recursion();
  const std::vector<std::string_view> arguments(argv + 1, argv + argc);
  if (arguments.size() == 2 && arguments[0] == weft::serve_option) {
    weft::serve(arguments[1]);
  }
  return weft::compile_by_hand(arguments);
}
