// Any bytes give a module or an error. The reader itself verifies each module that it returns.
#include <llvm/IR/LLVMContext.h>

#include <cstring>
#include <random>

#include "compiler/spirv/read.hpp"
#include "fuzz.hpp"

namespace weft {

void fuzz_one(std::string_view input) {
  llvm::LLVMContext context;
  const SpecializationConstant constants[] = {{.id = 1, .value = input.size()}};
  llvm::Expected<std::unique_ptr<llvm::Module>> module = spirv::read(input, constants, context);
  expect(module || !llvm::toString(module.takeError()).empty());
}

}  // namespace weft

// NOLINTBEGIN(readability-identifier-naming): the names are those of libFuzzer and its sanitizer.
extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t room);

/// The validator turns away nearly every change of bytes. Putting one id or opcode in the place of
/// another gets past it far more often.
extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size,
                                               std::size_t room, unsigned seed) {
  std::minstd_rand random(seed);
  const std::size_t words = size / 4;
  if (words < 8 || random() % 8 == 0) return LLVMFuzzerMutate(data, size, room);

  std::uint8_t* low_half = data + 4 * (random() % words);
  if (random() % 2 == 0) {
    std::memmove(low_half, data + 4 * (random() % words), 2);
  } else {
    *low_half += random() % 7 - 3;
  }
  return size;
}

/// LLVM's allocators poison memory in their headers, but its libraries were built not to unpoison.
extern "C" [[gnu::visibility("default")]] const char* __asan_default_options() {
  return "allow_user_poisoning=0:detect_container_overflow=0";
}
// NOLINTEND(readability-identifier-naming)
