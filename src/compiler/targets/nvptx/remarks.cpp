#include "compiler/targets/nvptx/remarks.hpp"

#include <llvm/IR/InstIterator.h>
#include <llvm/Support/FormatVariadic.h>

#include "compiler/ir/primitives.hpp"
#include "compiler/targets/nvptx/local_memory.hpp"
#include "contract/gpu_launch.hpp"

namespace weft::nvptx {
namespace {

using namespace llvm;

struct Counts {
  unsigned global_loads = 0;
  unsigned read_only_loads = 0;
  unsigned wide_loads = 0;
  std::uint64_t private_bytes = 0;
};

Counts count(const Function& kernel) {
  Counts counts;
  for (const Instruction& instruction : instructions(kernel)) {
    if (const auto* array = dyn_cast<AllocaInst>(&instruction)) {
      counts.private_bytes += kernel.getDataLayout().getTypeAllocSize(array->getAllocatedType());
    }
    const auto* load = dyn_cast<LoadInst>(&instruction);
    if (!load || load->getPointerAddressSpace() != global_space) continue;
    ++counts.global_loads;
    counts.read_only_loads += load->hasMetadata(LLVMContext::MD_invariant_load);
    counts.wide_loads += load->getType()->isVectorTy();
  }
  return counts;
}

}  // namespace

void add_remarks(const Function& kernel, const Plan& plan, std::vector<Remark>& remarks) {
  remarks.push_back({.text = describe(plan)});
  if (!plan.flat && plan.items_per_thread() == 1 && plan.block_size() % warp_size != 0) {
    remarks.push_back({.text = "a group leaves part of a warp idle",
                       .advice = "make the local size a multiple of 32"});
  }

  const Counts counts = count(kernel);
  if (counts.global_loads != 0) {
    remarks.push_back(
        {.text = formatv("global loads: {0}, of which {1} read-only and {2} wide",
                         counts.global_loads, counts.read_only_loads, counts.wide_loads)});
  }
  if (const std::uint64_t bytes = static_local_bytes(*kernel.getParent())) {
    remarks.push_back({.text = formatv("a block declares {0} bytes of shared memory", bytes)});
  }
  if (counts.private_bytes != 0) {
    remarks.push_back(
        {.text = formatv("{0} bytes of private arrays are in memory", counts.private_bytes),
         .advice = "index them only by constants, or in loops of constant length"});
  }
}

}  // namespace weft::nvptx
