// Skims SPIR-V's instructions. Reading them in earnest is the compiler's job.
#include "programs/il.hpp"

#include <algorithm>
#include <cstring>
#include <span>
#include <vector>

namespace weft {
namespace {

constexpr std::uint32_t magic = 0x07230203;
constexpr std::size_t header_words = 5;

// From the SPIR-V specification.
constexpr std::uint32_t op_type_bool = 20;
constexpr std::uint32_t op_type_int = 21;
constexpr std::uint32_t op_type_float = 22;
constexpr std::uint32_t op_spec_constant_true = 48;
constexpr std::uint32_t op_spec_constant = 50;
constexpr std::uint32_t op_decorate = 71;
constexpr std::uint32_t decoration_spec_id = 1;

struct Instruction {
  std::uint32_t opcode;
  std::span<const std::uint32_t> operands;

  /// 0, which is no id, if there are too few.
  std::uint32_t operator[](std::size_t index) const {
    return index < operands.size() ? operands[index] : 0;
  }
};

/// In this machine's byte order. Empty if `il` has no header.
std::vector<std::uint32_t> words_of(std::string_view il) {
  std::vector<std::uint32_t> words(il.size() / sizeof(std::uint32_t));
  if (words.size() < header_words || il.size() % sizeof(std::uint32_t) != 0) {
    return {};
  }
  std::memcpy(words.data(), il.data(), il.size());
  if (words[0] == __builtin_bswap32(magic)) {
    for (std::uint32_t& word : words) {
      word = __builtin_bswap32(word);
    }
  }
  return words[0] == magic ? words : std::vector<std::uint32_t>{};
}

/// Empty if an instruction's length is wrong.
std::vector<Instruction> instructions_in(std::span<const std::uint32_t> words) {
  std::vector<Instruction> instructions;
  for (std::size_t at = header_words; at < words.size();) {
    const std::size_t length = words[at] >> 16;
    if (length == 0 || length > words.size() - at) {
      return {};
    }
    instructions.push_back({words[at] & 0xffff, words.subspan(at + 1, length - 1)});
    at += length;
  }
  return instructions;
}

}  // namespace

bool is_spirv(std::string_view il) { return !instructions_in(words_of(il)).empty(); }

std::optional<std::uint32_t> specialization_constant_size(std::string_view il, std::uint32_t id) {
  const std::vector<std::uint32_t> words = words_of(il);
  const std::vector<Instruction> all = instructions_in(words);

  const auto decoration = std::ranges::find_if(all, [&](const Instruction& each) {
    return each.opcode == op_decorate && each[1] == decoration_spec_id && each[2] == id;
  });
  const auto constant = std::find_if(decoration, all.end(), [&](const Instruction& each) {
    return each.opcode >= op_spec_constant_true && each.opcode <= op_spec_constant &&
           each[1] == (*decoration)[0];
  });
  if (constant == all.end()) {
    return std::nullopt;
  }
  const auto type = std::ranges::find_if(all, [&](const Instruction& each) {
    const bool is_scalar =
        each.opcode == op_type_bool || each.opcode == op_type_int || each.opcode == op_type_float;
    return is_scalar && each[0] == (*constant)[0];
  });
  if (type == all.end()) {
    return std::nullopt;
  }
  return type->opcode == op_type_bool ? 1 : (*type)[1] / 8;
}

}  // namespace weft
