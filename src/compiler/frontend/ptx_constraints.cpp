#include "compiler/frontend/ptx_constraints.hpp"

#include <clang/Lex/Preprocessor.h>

namespace weft {
namespace {

class ConstraintWatcher {
 public:
  explicit ConstraintWatcher(clang::Preprocessor& preprocessor) : preprocessor_(preprocessor) {}

  void operator()(const clang::Token& token) {
    if (token.is(clang::tok::kw_asm)) in_statement_ = true;
    if (token.is(clang::tok::semi)) in_statement_ = false;
    // The watcher is shown the parser's own token, before the parser is.
    if (in_statement_ && token.is(clang::tok::string_literal)) {
      widen(const_cast<clang::Token&>(token));
    }
  }

 private:
  void widen(clang::Token& literal) const {
    std::string text = preprocessor_.getSpelling(literal);
    const std::size_t letter = text.find_first_not_of("\"=+&");
    const bool is_output = letter > 1 && letter + 2 == text.size();
    if (!is_output || !llvm::StringRef("cdfhl").contains(text[letter])) return;
    const clang::SourceLocation place = literal.getLocation();
    preprocessor_.CreateString(text.insert(letter, "r"), literal, place, place);
  }

  clang::Preprocessor& preprocessor_;
  bool in_statement_ = false;
};

}  // namespace

void accept_ptx_constraints(clang::Preprocessor& preprocessor) {
  preprocessor.setTokenWatcher(ConstraintWatcher(preprocessor));
}

}  // namespace weft
