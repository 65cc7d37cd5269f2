// Lets inline PTX through a Clang that is compiling for SPIR.
#pragma once

namespace clang {
class Preprocessor;
}

namespace weft {

/// Clang takes no output constraint but "r" for SPIR. This turns PTX's "=f" into "=rf", and so on,
/// as the source is read. The NVIDIA target removes the extra letter again.
void accept_ptx_constraints(clang::Preprocessor& preprocessor);

}  // namespace weft
