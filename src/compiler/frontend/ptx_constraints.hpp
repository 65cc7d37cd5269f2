// Lets inline PTX through a Clang that is compiling for SPIR.
#pragma once

namespace clang {
class Preprocessor;
class Token;
}  // namespace clang

namespace weft {

/// Clang takes no output constraint but "r" for SPIR. This turns PTX's "=f" into "=rf", and so on,
/// as the source is read. The NVIDIA target removes the extra letter again.
class PtxConstraints {
 public:
  /// For the preprocessor's watcher, which is shown the parser's own token before the parser is.
  void adapt(const clang::Token& token, clang::Preprocessor& preprocessor);

 private:
  bool in_statement_ = false;
};

}  // namespace weft
