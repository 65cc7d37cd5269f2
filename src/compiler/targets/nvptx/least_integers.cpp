// This works on text, as LLVM's back end narrows wider operations to these.
#include "compiler/targets/nvptx/least_integers.hpp"

#include <llvm/Support/Regex.h>

namespace weft::nvptx {
namespace {

using namespace llvm;

struct Rewrite {
  Regex pattern;
  StringRef replacement;
};

}  // namespace

std::string wrap_least_integer(StringRef line) {
  // A difference is a negative too, wherever the assembler finds that its first term is zero.
  static const Rewrite rewrites[] = {
      {Regex("^\tneg\\.s16 \t(.*), (.*);$"), R"(\tmul.lo.s16 \t\1, \2, -1;)"},
      {Regex("^\tsub\\.s16 \t(.*), (.*), (.*);$"), R"(\tmad.lo.s16 \t\1, \3, -1, \2;)"},
      {Regex("^\tabs\\.s16 \t(.*), (.*);$"),
       R"(\t{ .reg .b32 %w; cvt.s32.s16 %w, \2; sad.s32 %w, %w, 0, 0; cvt.u16.u32 \1, %w; })"},
      {Regex("^\tabs\\.(s32|s64) \t(.*), (.*);$"), R"(\tsad.\1 \t\2, \3, 0, 0;)"},
  };
  if (!line.contains(".s16") && !line.starts_with("\tabs.")) return line.str();
  for (const auto& [pattern, replacement] : rewrites) {
    if (pattern.match(line)) return pattern.sub(replacement, line);
  }
  return line.str();
}

}  // namespace weft::nvptx
