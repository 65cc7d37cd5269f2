// This works on text, as LLVM's back end turns such shifts into moves, and folds those into loads.
#include "compiler/targets/nvptx/high_halves.hpp"

#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/Regex.h>

namespace weft::nvptx {
namespace {

using namespace llvm;

/// Each half has `bits`. `low` is "_" if it is not wanted.
std::string unpack(unsigned bits, StringRef whole, StringRef low, StringRef high) {
  const auto chop = [bits](StringRef half, StringRef from) -> std::string {
    return formatv("cvt.u{0}.u{1} {2}, {3}; ", bits, 2 * bits, half, from);
  };
  return (low == "_" ? "" : chop(low, whole)) +
         formatv("shr.u{0} %high, {1}, {2}; ", 2 * bits, whole, bits).str() + chop(high, "%high");
}

}  // namespace

std::string shift_out_high_shorts(StringRef line) {
  static const std::string pair = "(%rs[0-9]+|_), (%rs[0-9]+)";
  static const Regex move("^\tmov\\.b32 \t\\{" + pair + "\\}, (%r[0-9]+);$");
  static const Regex two("^\t(ld.*)\\.v2\\.b16 \t\\{" + pair + "\\}(, .*;)$");
  static const Regex four("^\t(ld.*)\\.v4\\.b16 \t\\{" + pair + ", " + pair + "\\}(, .*;)$");
  if (!line.contains('{')) return line.str();

  SmallVector<StringRef> parts;
  std::string text;
  if (move.match(line, &parts)) {
    text = unpack(16, parts[3], parts[1], parts[2]);
  } else if (two.match(line, &parts)) {
    text = (parts[1] + ".b32 %word0" + parts[4] + " ").str() +
           unpack(16, "%word0", parts[2], parts[3]);
  } else if (four.match(line, &parts)) {
    text = (parts[1] + ".v2.b32 {%word0, %word1}" + parts[6] + " ").str() +
           unpack(16, "%word0", parts[2], parts[3]) + unpack(16, "%word1", parts[4], parts[5]);
  } else {
    return line.str();
  }
  return "\t{ .reg .b32 %high, %word<2>; " + text + "}";
}

std::string shift_out_high_word(StringRef line) {
  static const Regex move("^\tmov\\.b64 \t\\{(%r[0-9]+|_), (%r[0-9]+)\\}, (%rd[0-9]+);$");
  SmallVector<StringRef> parts;
  if (!line.starts_with("\tmov.b64 \t{") || !move.match(line, &parts)) return line.str();
  return "\t{ .reg .b64 %high; " + unpack(32, parts[3], parts[1], parts[2]) + "}";
}

std::string tie_words_of_converted_long(StringRef line) {
  static const Regex conversion("^\t(cvt\\.r[^ ]*64 \t[^,;]*), (%rd[0-9]+);$");
  if (!line.starts_with("\tcvt.r")) return line.str();
  // This adds the high word's distance from itself, which the assembler does not see to be zero.
  return conversion.sub(R"(\t{ .reg .b32 %lo, %hi; .reg .b64 %tied; mov.b64 {%lo, %hi}, \2; )"
                        R"(sad.u32 %lo, %hi, %hi, %lo; mov.b64 %tied, {%lo, %hi}; \1, %tied; })",
                        line);
}

}  // namespace weft::nvptx
