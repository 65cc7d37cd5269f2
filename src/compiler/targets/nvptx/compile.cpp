#include "compiler/targets/nvptx/compile.hpp"

namespace weft::nvptx {

llvm::Expected<KernelCode> compile(llvm::Function& /*kernel*/, const Job& /*job*/) {
  return llvm::createStringError("this build has no NVIDIA target");
}

}  // namespace weft::nvptx
