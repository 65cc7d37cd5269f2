// This works on text, as LLVM's back end makes these instructions out of others. The faults are
// those of driver 580.
#include "compiler/targets/nvptx/unsafe_pairs.hpp"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>

#include <utility>

namespace weft::nvptx {
namespace {

using namespace llvm;

/// A line of PTX. It has an opcode only if it is laid out as LLVM's instructions with a source are.
struct Line {
  explicit Line(StringRef text) {
    const auto [first, rest] = text.ltrim().split(" \t");
    rest.rtrim(';').split(operands, ", ");
    if (operands.size() > 1) opcode = first;
  }

  StringRef opcode;
  SmallVector<StringRef, 4> operands;  ///< The result is the first.
};

bool converts_word_to_float(const Line& line) {
  return line.opcode.starts_with("cvt.") && line.opcode.contains(".f") &&
         (line.opcode.ends_with(".u32") || line.opcode.ends_with(".s32"));
}

bool selects_a_constant(const Line& line) {
  const auto is_number = [](StringRef operand) { return !operand.starts_with('%'); };
  return line.opcode == "selp.b32" && count_if(line.operands, is_number) == 2;
}

struct Pair {
  bool (*is_first)(const Line&);
  bool (*is_second)(const Line&);
};

constexpr Pair pairs[] = {
    // (-x >> n) + y would be y - (x >> n).
    {[](const Line& line) { return line.opcode == "neg.s32"; },
     [](const Line& line) { return line.opcode == "shr.s32"; }},
    // A negative byte or short would be converted as one, though it has been cast to unsigned.
    {[](const Line& line) { return line.opcode == "bfe.s32"; },
     [](const Line& line) { return converts_word_to_float(line) && line.opcode.ends_with("u32"); }},
    // The constants would be negated before they are converted, and -0 be lost.
    {selects_a_constant, converts_word_to_float},
};

/// Functions share their registers' names, which costs at worst a needless copy.
std::string separate(const Pair& pair, StringRef ptx) {
  DenseSet<StringRef> firsts;
  for (const StringRef text : split(ptx, '\n')) {
    if (const Line line(text); pair.is_first(line)) firsts.insert(line.operands[0]);
  }
  std::string result;
  for (const StringRef text : split(ptx.rtrim('\n'), '\n')) {
    Line line(text);
    if (pair.is_second(line) && firsts.contains(line.operands[1])) {
      // The assembler does not see that a number's distance from zero is that number.
      const StringRef source = std::exchange(line.operands[1], "%copy");
      result += formatv("\t{{ .reg .b32 %copy; sad.u32 %copy, {0}, 0, 0; {1} {2}; }\n", source,
                        line.opcode, join(line.operands, ", "));
    } else {
      result.append(text).push_back('\n');
    }
  }
  return result;
}

}  // namespace

std::string separate_unsafe_pairs(StringRef ptx) {
  std::string text = ptx.str();
  for (const Pair& pair : pairs) text = separate(pair, text);
  return text;
}

}  // namespace weft::nvptx
