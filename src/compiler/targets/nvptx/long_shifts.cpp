// This works on text, as LLVM's back end makes such shifts out of other operations.
#include "compiler/targets/nvptx/long_shifts.hpp"

#include <llvm/Support/Regex.h>

namespace weft::nvptx {

using namespace llvm;

std::string shift_long_by_words(StringRef line) {
  static const Regex shift("^\tshl\\.b64 \t(.*), (.*), 31;$");
  if (!line.ends_with(" 31;")) return line.str();
  return shift.sub(R"(\t{ .reg .b32 %lo, %hi; mov.b64 {%lo, %hi}, \2; )"
                   R"(shf.l.wrap.b32 %hi, %lo, %hi, 31; shl.b32 %lo, %lo, 31; )"
                   R"(mov.b64 \1, {%lo, %hi}; })",
                   line);
}

}  // namespace weft::nvptx
