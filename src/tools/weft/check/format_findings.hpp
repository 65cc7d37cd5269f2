// Findings for people to read, and for programs.
#pragma once

#include <span>
#include <string>

#include "contract/finding.hpp"

namespace weft {

std::string findings_as_text(std::span<const Finding> findings);
std::string findings_as_json(std::span<const Finding> findings, int program_status);

}  // namespace weft
