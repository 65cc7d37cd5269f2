// This works on text, as LLVM's back end narrows wider operations to these.
#include "compiler/targets/nvptx/short_signs.hpp"

#include <llvm/Support/Regex.h>

namespace weft::nvptx {
namespace {

using namespace llvm;

struct Rewrite {
  Regex pattern;
  StringRef replacement;
};

}  // namespace

std::string wrap_short_sign(StringRef line) {
  // A difference is a negative too, wherever the assembler finds that its first term is zero.
  static const Rewrite rewrites[] = {
      {Regex("^\tneg\\.s16 \t(.*), (.*);$"), R"(\tmul.lo.s16 \t\1, \2, -1;)"},
      {Regex("^\tsub\\.s16 \t(.*), (.*), (.*);$"), R"(\tmad.lo.s16 \t\1, \3, -1, \2;)"},
      {Regex("^\tabs\\.s16 \t(.*), (.*);$"),
       R"(\t{ .reg .b32 %w; cvt.s32.s16 %w, \2; abs.s32 %w, %w; cvt.u16.u32 \1, %w; })"},
  };
  if (!line.contains(".s16")) return line.str();
  for (const auto& [pattern, replacement] : rewrites) {
    if (pattern.match(line)) return pattern.sub(replacement, line);
  }
  return line.str();
}

}  // namespace weft::nvptx
