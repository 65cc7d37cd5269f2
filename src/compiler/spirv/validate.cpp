#include "compiler/spirv/validate.hpp"

#include <spirv/unified1/OpenCL.std.h>

#include <spirv-tools/libspirv.hpp>

namespace weft::spirv {
namespace {

using namespace llvm;

void check_environment(const Instruction& instruction) {
  if (instruction.opcode == spv::OpMemoryModel) {
    expect(instruction[0] == spv::AddressingModelPhysical64,
           "its addressing model is not Physical64, and the device has 64-bit addresses");
    expect(instruction[1] == spv::MemoryModelOpenCL, "its memory model is not OpenCL");
  } else if (instruction.opcode == spv::OpEntryPoint) {
    expect(instruction[0] == spv::ExecutionModelKernel, "an entry point is not a Kernel");
  }
}

/// Debian 12's validator refuses two things that OpenCL allows: a printf whose format points to an
/// array, and a clock with the scope of a work-group. The reader checks their operands itself.
bool is_misjudged(const Instruction& instruction) {
  return instruction.opcode == spv::OpReadClockKHR ||
         (instruction.opcode == spv::OpExtInst && instruction[1] == OpenCLLIB::Printf);
}

/// It also takes a module that reads clocks for a shader, whose control flow must be structured.
bool declares_clocks(const Instruction& instruction) {
  return instruction.opcode == spv::OpCapability && instruction[0] == spv::CapabilityShaderClockKHR;
}

std::vector<Word> as_shown_to_validator(ArrayRef<Word> words, ArrayRef<Instruction> instructions) {
  std::vector<Word> shown(words.begin(), words.begin() + header_words);
  for (const Instruction& instruction : instructions) {
    if (is_misjudged(instruction)) {
      shown.insert(shown.end(),
                   {3 << spv::WordCountShift | spv::OpUndef, instruction.type, instruction.result});
    } else if (!declares_clocks(instruction)) {
      append_range(shown, instruction.words);
    }
  }
  return shown;
}

}  // namespace

void validate(ArrayRef<Word> words, ArrayRef<Instruction> instructions) {
  for_each(instructions, check_environment);

  // Its OpenCL environments stop at SPIR-V 1.2, and refuse the capabilities of extensions.
  spvtools::SpirvTools tools(SPV_ENV_UNIVERSAL_1_4);
  std::string complaint;
  tools.SetMessageConsumer(
      [&](spv_message_level_t level, const char*, const spv_position_t&, const char* message) {
        if (level <= SPV_MSG_ERROR && complaint.empty()) complaint = message;
      });
  if (!tools.Validate(as_shown_to_validator(words, instructions))) {
    reject(StringRef(complaint).rtrim());
  }
}

}  // namespace weft::spirv
