// Formats a record with any format and any operands, and then a buffer that is all noise.
#include <span>
#include <string>
#include <vector>

#include "contract/printf.hpp"
#include "contract/wire.hpp"
#include "fuzz.hpp"
#include "runtime/printf_format.hpp"
#include "support/arithmetic.hpp"

namespace weft {
namespace {

void format(std::string_view format_text, std::string_view records) {
  const std::vector<std::string> strings{std::string(format_text), "a literal"};
  const std::string buffer =
      wire::encode(PrintfHeader{records.size(), records.size()}) + std::string(records);
  format_printf_buffer(std::as_bytes(std::span(buffer)), strings);
}

/// Each byte picks the kind and the shape of one operand.
std::string operands_from(std::string_view choices) {
  constexpr std::uint32_t widths[] = {1, 1, 1, 2, 3, 4, 8, 16};
  std::string operands;
  for (const unsigned char choice : choices) {
    const PrintfOperand operand{static_cast<PrintfKind>(choice % 4),
                                static_cast<std::uint16_t>(1 << (choice / 4 % 4)),
                                widths[choice / 16 % 8]};
    operands += wire::encode(operand);
    operands.append(round_up(std::uint64_t{operand.element_size} * operand.element_count, 8),
                    static_cast<char>(choice < 128 ? 0 : choice));
  }
  return operands;
}

}  // namespace

void fuzz_one(std::string_view input) {
  const std::string_view format_text = input.substr(0, input.find('\0'));
  const std::string_view rest = input.substr(format_text.size());
  const std::string operands = operands_from(rest.substr(rest.empty() ? 0 : 1));
  format(format_text,
         wire::encode(PrintfRecord{sizeof(PrintfRecord) + operands.size()}) + operands);
  format(format_text, rest);
}

}  // namespace weft
