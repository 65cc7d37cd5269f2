// The Weft that was built or installed with this program.
#pragma once

#include <filesystem>

namespace weft {

/// lib/libweft.so, beside the bin folder that holds this program. It may not exist.
std::filesystem::path own_library();

/// Makes that library the only OpenCL platform of this process and its children.
/// Call it before the first OpenCL call. Throws if the library is missing.
void select_own_library();

}  // namespace weft
