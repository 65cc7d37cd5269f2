// Warns of `#pragma OPENCL EXTENSION` for an extension that the device lacks.
#pragma once

#include "contract/variant.hpp"

namespace clang {
class Preprocessor;
}

namespace weft {

/// Clang's own warning cannot serve, as it knows only some of the device's extensions. The
/// specification asks for an error on `enable`, but programs enable other vendors' extensions
/// without asking first, and other compilers let them.
void check_extension_pragmas(clang::Preprocessor& preprocessor, DeviceKind device);

}  // namespace weft
