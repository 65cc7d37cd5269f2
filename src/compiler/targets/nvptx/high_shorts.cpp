// This works on text, as LLVM's back end turns such shifts into moves, and folds those into loads.
#include "compiler/targets/nvptx/high_shorts.hpp"

#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/Regex.h>

namespace weft::nvptx {
namespace {

using namespace llvm;

/// `low` is "_" if it is not wanted.
std::string unpack(StringRef word, StringRef low, StringRef high) {
  std::string text;
  if (low != "_") text = formatv("cvt.u16.u32 {0}, {1}; ", low, word);
  return text + formatv("shr.u32 %high, {1}, 16; cvt.u16.u32 {0}, %high; ", high, word).str();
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
    text = unpack(parts[3], parts[1], parts[2]);
  } else if (two.match(line, &parts)) {
    text = (parts[1] + ".b32 %word0" + parts[4] + " ").str() + unpack("%word0", parts[2], parts[3]);
  } else if (four.match(line, &parts)) {
    text = (parts[1] + ".v2.b32 {%word0, %word1}" + parts[6] + " ").str() +
           unpack("%word0", parts[2], parts[3]) + unpack("%word1", parts[4], parts[5]);
  } else {
    return line.str();
  }
  return "\t{ .reg .b32 %high, %word<2>; " + text + "}";
}

}  // namespace weft::nvptx
