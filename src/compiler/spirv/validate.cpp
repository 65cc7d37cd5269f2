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

/// Debian 12's validator refuses a format that points to an array, which Clang emits and later
/// validators accept. So it is shown a module in which each printf is an OpUndef.
std::vector<Word> without_printf(ArrayRef<Word> words, ArrayRef<Instruction> instructions) {
  std::vector<Word> shown(words.begin(), words.begin() + header_words);
  for (const Instruction& instruction : instructions) {
    if (instruction.opcode == spv::OpExtInst && instruction[1] == OpenCLLIB::Printf) {
      shown.insert(shown.end(),
                   {3 << spv::WordCountShift | spv::OpUndef, instruction.type, instruction.result});
    } else {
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
  if (!tools.Validate(without_printf(words, instructions))) reject(StringRef(complaint).rtrim());
}

}  // namespace weft::spirv
