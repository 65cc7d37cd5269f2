// This works on text, as LLVM's back end makes these instructions out of others. The faults are
// those of driver 580.
#include "compiler/targets/nvptx/unsafe_pairs.hpp"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/GlobPattern.h>

#include <utility>

#include "compiler/targets/nvptx/register_names.hpp"

namespace weft::nvptx {
namespace {

using namespace llvm;

/// Two globs. The first instruction's result is read by the second.
struct Pair {
  StringRef first;
  StringRef second;
};

constexpr Pair pairs[] = {
    // (-x >> n) + y would be y - (x >> n).
    {"neg.s32 *", "shr.s32 *"},
    // Subtracting a long whose low word is zero from the product would borrow.
    {"mul.hi.?32 *", "{cvt.?64.u32,mov.b64} *"},
    // The sum's term would become the high word of a long operand: see tie_words_of_converted_long.
    {"mul.hi.?32 *", "{add,sub}.s32 *"},
    // A negative byte or short would be converted as one, though it has been cast to unsigned.
    {"bfe.s32 *", "cvt.*.f??.u32 *"},
    // These would be applied to the two constants, but lose the sign of a zero or fail to saturate.
    {"selp.?32 *, [!%]*, [!%]*", "{cvt.r*,abs.f32,neg.f32} *"},
    // These would become a saturation, which gives +0 for a NaN and for -0.
    {"min.f32 *, 0f3F800000;", "max.f32 *, 0f[08]0000000;"},
    {"max.f32 *, 0f80000000;", "min.f32 *"},
    {"min.f16*", "max.f16*"},
    {"mov.b16 *, 0x8000;", "max.f16*"},
};

GlobPattern glob_of(StringRef text) {
  return cantFail(GlobPattern::create(text, /*MaxSubPatterns=*/4));
}

/// The operand that `instruction` sets, and the text of the others. Both are empty unless it is
/// laid out as LLVM does that, which inline PTX need not be.
std::pair<StringRef, StringRef> result_and_sources(StringRef instruction) {
  return instruction.split(" \t").second.split(", ");
}

/// Adds the lines that are the first of `pair`. Functions share their registers' names, which costs
/// at worst a needless copy.
void find_firsts(const Pair& pair, ArrayRef<StringRef> lines, DenseSet<StringRef>& firsts) {
  const GlobPattern first = glob_of(pair.first), second = glob_of(pair.second);
  SmallVector<StringRef> sources;
  for (const StringRef line : lines) {
    if (second.match(line.ltrim())) SplitString(result_and_sources(line).second, sources, " ,{};");
  }
  const DenseSet<StringRef> read(from_range, sources);
  for (const StringRef line : lines) {
    const StringRef result = result_and_sources(line).first;
    if (bits_of_register(result) && read.contains(result) && first.match(line.ltrim())) {
      firsts.insert(line);
    }
  }
}

}  // namespace

std::string separate_unsafe_pairs(StringRef ptx) {
  SmallVector<StringRef> lines;
  ptx.rtrim('\n').split(lines, '\n');
  DenseSet<StringRef> firsts;
  for (const Pair& pair : pairs) find_firsts(pair, lines, firsts);
  std::string text;
  for (const StringRef line : lines) {
    text.append(line).push_back('\n');
    if (!firsts.contains(line)) continue;
    // The assembler does not see that a number's distance from zero is that number.
    const StringRef result = result_and_sources(line).first;
    text += formatv("\tsad.u{0} \t{1}, {1}, 0, 0;\n", bits_of_register(result), result);
  }
  return text;
}

}  // namespace weft::nvptx
