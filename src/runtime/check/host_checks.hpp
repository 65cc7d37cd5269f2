// What `weft check` finds in the host's use of the API, and the way by which all findings reach it.
#pragma once

#include <cstdint>

#include "contract/finding.hpp"

namespace weft::check {

bool is_on();

void publish(const Finding& finding);

/// Publishes a failed call of the API if its error code says that the caller was at fault.
void note_error(const char* entry_point, std::int32_t code, const char* message) noexcept;

}  // namespace weft::check
