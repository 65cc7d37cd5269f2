#include "compiler/frontend/ptx_constraints.hpp"

#include <clang/Lex/Preprocessor.h>

namespace weft {
namespace {

void widen(clang::Token& literal, clang::Preprocessor& preprocessor) {
  std::string text = preprocessor.getSpelling(literal);
  const std::size_t letter = text.find_first_not_of("\"=+&");
  const bool is_output = letter > 1 && letter + 2 == text.size();
  if (!is_output || !llvm::StringRef("cdfhl").contains(text[letter])) return;
  const clang::SourceLocation place = literal.getLocation();
  preprocessor.CreateString(text.insert(letter, "r"), literal, place, place);
}

}  // namespace

void PtxConstraints::adapt(const clang::Token& token, clang::Preprocessor& preprocessor) {
  if (token.is(clang::tok::kw_asm)) in_statement_ = true;
  if (token.is(clang::tok::semi)) in_statement_ = false;
  if (in_statement_ && token.is(clang::tok::string_literal)) {
    widen(const_cast<clang::Token&>(token), preprocessor);
  }
}

}  // namespace weft
