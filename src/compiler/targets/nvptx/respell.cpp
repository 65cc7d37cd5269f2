// This works on text, as LLVM's back end makes these instructions out of others. The faults are
// those of driver 580.
#include "compiler/targets/nvptx/respell.hpp"

#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/Regex.h>

namespace weft::nvptx {
namespace {

using namespace llvm;

struct Spelling {
  Spelling(StringRef opcode, StringRef operands, StringRef replacement)
      : opcode(opcode),
        pattern(("^\t" + opcode + " \t" + operands + ";$").str()),
        replacement(replacement) {}

  StringRef opcode;
  Regex pattern;
  std::string replacement;
};

constexpr StringLiteral two = "([^,;]*), ([^,;]*)";
constexpr StringLiteral three = "([^,;]*), ([^,;]*), ([^,;]*)";

/// For the minimum or maximum of a short and a constant.
Spelling in_32_bits(StringRef opcode) {
  const std::string statements =
      formatv(R"(.reg .b16 %c; .reg .b32 %w<2>; mov.b16 %c, \3; cvt.{0}32.{0}16 %w0, \2; )"
              R"(cvt.{0}32.{0}16 %w1, %c; {1}.{0}32 %w0, %w0, %w1; cvt.u16.u32 \1, %w0;)",
              opcode.substr(4, 1), opcode.take_front(3));
  return {opcode, "([^,;]*), ([^,;]*), ([-0-9]+)", R"(\t{ )" + statements + " }"};
}

}  // namespace

std::string respell(StringRef line) {
  static const Spelling spellings[] = {
      // Shorts are worked out in 32 bits, so -32768 negated is then read as 32768. A difference is
      // a negative too, wherever the assembler finds that its first term is zero.
      {"neg.s16", two, R"(\tmul.lo.s16 \t\1, \2, -1;)"},
      {"sub.s16", three, R"(\tmad.lo.s16 \t\1, \3, -1, \2;)"},

      // An absolute value is taken for positive, though that of the least integer is not.
      {"abs.s16", two,
       R"(\t{ .reg .b32 %w; cvt.s32.s16 %w, \2; sad.s32 %w, %w, 0, 0; cvt.u16.u32 \1, %w; })"},
      {"abs.s32", two, R"(\tsad.s32 \t\1, \2, 0, 0;)"},
      {"abs.s64", two, R"(\tsad.s64 \t\1, \2, 0, 0;)"},

      // A test whether the result equals the constant would be merged in, and come out wrong.
      in_32_bits("min.s16"),
      in_32_bits("min.u16"),
      in_32_bits("max.s16"),
      in_32_bits("max.u16"),

      // A select of 1 or -0 would become a conversion of its condition, which gives +0.
      {"selp.f32", "(.*0f80000000.*)", R"(\tselp.b32 \t\1;)"},

      // What cannot be negative is taken to pass these tests, though it may be a NaN.
      {"setp.ge.f32", "(%p[0-9]+), ([^,;]*), (0f00000000|0f[89A-F][^,;]*)",
       R"(\tsetp.ltu.f32 \t\1, \2, \3; not.pred \1, \1;)"},
      {"setp.gt.f32", "(%p[0-9]+), ([^,;]*), (0f[89A-F][^,;]*)",
       R"(\tsetp.leu.f32 \t\1, \2, \3; not.pred \1, \1;)"},
  };
  const StringRef opcode = line.ltrim().split(' ').first;
  for (const Spelling& spelling : spellings) {
    if (spelling.opcode == opcode) return spelling.pattern.sub(spelling.replacement, line);
  }
  return line.str();
}

}  // namespace weft::nvptx
