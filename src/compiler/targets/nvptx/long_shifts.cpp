// This works on text, as LLVM's back end makes such shifts out of other operations.
#include "compiler/targets/nvptx/long_shifts.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/Regex.h>

namespace weft::nvptx {
namespace {

using namespace llvm;

/// Zero unless the last operand of a long's shift is a constant below 64.
unsigned count_of(StringRef shift) {
  unsigned count = 0;
  return to_integer(shift.rsplit(", ").second.rtrim(';'), count) && count < 64 ? count : 0;
}

}  // namespace

ShiftCounts unsafe_long_shifts(StringRef ptx) {
  ShiftCounts counts = ShiftCounts().set(31);
  for (const StringRef line : split(ptx, '\n')) {
    if (!line.starts_with("\tshr.u64") && !line.starts_with("\tshr.s64")) continue;
    if (const unsigned count = count_of(line)) counts.set(64 - count);
  }
  return counts;
}

std::string shift_long_by_words(StringRef line, ShiftCounts counts) {
  static const Regex shift("^\tshl\\.b64 \t([^,;]*), ([^,;]*), [0-9]+;$");
  const unsigned count = line.starts_with("\tshl.b64") ? count_of(line) : 0;
  if (!counts[count]) return line.str();
  const std::string words =
      count < 32 ? formatv("shf.l.wrap.b32 %hi, %lo, %hi, {0}; shl.b32 %lo, %lo, {0};", count).str()
                 : formatv("shl.b32 %hi, %lo, {0}; mov.b32 %lo, 0;", count - 32).str();
  return shift.sub(R"(\t{ .reg .b32 %lo, %hi; mov.b64 {%lo, %hi}, \2; )" + words +
                       R"( mov.b64 \1, {%lo, %hi}; })",
                   line);
}

}  // namespace weft::nvptx
