// This works on text, as LLVM's back end makes such stores itself: of truncations, and of floats
// that are not aligned.
#include "compiler/targets/nvptx/narrow_stores.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/Regex.h>

#include "compiler/targets/nvptx/register_names.hpp"

namespace weft::nvptx {
namespace {

using namespace llvm;

/// `store` runs up to its `sources`, which are one operand or several in braces.
std::string through_copies(StringRef store, unsigned stored_bits, StringRef sources) {
  std::string copies;
  SmallVector<std::string> operands;
  for (const StringRef source : split(sources.trim("{}"), ", ")) {
    std::string& operand = operands.emplace_back(source);
    if (bits_of_register(source) <= stored_bits) continue;
    operand = "%stored" + std::to_string(operands.size());
    copies +=
        formatv(".reg .b{0} {1}; mov.b{0} {1}, {2}; ", bits_of_register(source), operand, source);
  }
  const std::string list = operands.size() == 1 ? operands[0] : "{" + join(operands, ", ") + "}";
  const std::string statement = store.str() + list + ";";
  return copies.empty() ? "\t" + statement : "\t{ " + copies + statement + " }";
}

}  // namespace

std::string copy_before_narrow_store(StringRef line) {
  static const Regex store("^\t(st\\.[^ ]*[bus](8|16|32) \t\\[[^]]*\\], )([^;]*);$");
  SmallVector<StringRef, 4> parts;
  const bool is_store = line.starts_with("\tst.") && store.match(line, &parts);
  return is_store ? through_copies(parts[1], std::stoi(parts[2].str()), parts[3]) : line.str();
}

}  // namespace weft::nvptx
