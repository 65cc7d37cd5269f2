// Tells the application why something failed.
#pragma once

#include "contract/opencl.hpp"

namespace weft {

class Context;

/// Turns the exception being handled into an error code. Its reason goes to the log, and to the
/// callback of `context` if that is not null. `where` names the call that failed.
cl_int report_current_exception(const char* where, const Context* context) noexcept;

}  // namespace weft
