// What the library must know of a SPIR-V module before it is built.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace weft {

/// Whether `il` has SPIR-V's header and is a whole number of instructions. Building it checks the
/// rest.
bool is_spirv(std::string_view il);

/// The size that a value for specialisation constant `id` must have, if the module has one.
std::optional<std::uint32_t> specialization_constant_size(std::string_view il, std::uint32_t id);

}  // namespace weft
