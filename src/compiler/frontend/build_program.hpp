// The program stage: from source, SPIR-V or earlier modules to a module. Read this first.
#pragma once

#include "contract/messages.hpp"

namespace weft {

/// Relative paths are taken from the process's working directory.
BuildReply build_program(const BuildRequest& request);

}  // namespace weft
