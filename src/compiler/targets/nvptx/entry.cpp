#include "compiler/targets/nvptx/entry.hpp"

#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/IntrinsicsNVPTX.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "compiler/ir/instructions.hpp"
#include "compiler/ir/primitives.hpp"
#include "compiler/targets/gpu/launch_parameter.hpp"
#include "contract/gpu_generations.hpp"
#include "contract/gpu_launch.hpp"

namespace weft::nvptx {
namespace {

using namespace llvm;

/// Left to itself, the assembler fits two blocks in a multiprocessor even if it must spill. For
/// blocks this large, that leaves a thread 64 registers or fewer.
constexpr std::uint32_t large_block_threads = 512;

/// The assembler gives a thread no fewer.
constexpr std::uint32_t least_registers = 24;

/// What -cl-nv-maxrregcount asks for, as far as a block of `threads` allows; or zero. It is meant
/// for the kernel as it was written, and so binds no plan that has a bound of its own.
std::uint32_t requested_registers(const gpu::Compilation& compilation, std::uint32_t threads) {
  const auto* limit = mdconst::extract_or_null<ConstantInt>(
      compilation.module.getModuleFlag("weft.most-registers"));
  if (!limit || compilation.plan.items_per_thread() > 1 || compilation.plan.resident_blocks != 0) {
    return 0;
  }
  const gpu::Hardware& hardware = compilation.hardware;
  const std::uint32_t room = alignDown(
      hardware.multiprocessor_registers / alignTo(threads, hardware.schedulers * warp_size),
      hardware.register_unit);
  return std::clamp<std::uint64_t>(limit->getZExtValue(), least_registers,
                                   std::min(room, hardware.most_registers));
}

/// Subroutines and inline PTX may hold anything, and a texture's fetch is an intrinsic.
bool may_read_as_constant(const Instruction& instruction) {
  if (const auto* load = dyn_cast<LoadInst>(&instruction)) {
    return load->hasMetadata(LLVMContext::MD_invariant_load) &&
           load->getPointerAddressSpace() == global_space;
  }
  const auto* call = dyn_cast<CallInst>(&instruction);
  return call &&
         (!isa<IntrinsicInst>(call) || (!call->isConvergent() && call->mayReadFromMemory()));
}

/// The back end finds read-only loads of its own, through `restrict` parameters.
bool may_have_read_only_loads(const Function& kernel) {
  return any_of(kernel.args(), [](const llvm::Argument& each) { return each.hasNoAliasAttr(); }) ||
         any_of(instructions(kernel), may_read_as_constant);
}

}  // namespace

void declare_launch_bounds(gpu::Compilation& compilation) {
  Function& kernel = *compilation.kernel;
  const gpu::Plan& plan = compilation.plan;
  const std::uint32_t threads = most_threads(plan, compilation.job.variant.facts);
  if (const auto& [x, y, z] = plan.threads; x != 0) {
    kernel.addFnAttr("nvvm.reqntid", formatv("{0},{1},{2}", x, y, z).str());
  } else {
    kernel.addFnAttr("nvvm.maxntid", std::to_string(threads));
  }
  if (const std::uint32_t limit = requested_registers(compilation, threads)) {
    kernel.addFnAttr("nvvm.maxnreg", std::to_string(limit));
  } else if (plan.resident_blocks != 0 || threads > large_block_threads) {
    kernel.addFnAttr("nvvm.minctasm", std::to_string(std::max(plan.resident_blocks, 1U)));
  }
}

void await_earlier_kernel(gpu::Compilation& compilation) {
  if (!gpu_generation(compilation.job.target.instruction_set).overlaps_launches) return;
  Function& kernel = *compilation.kernel;
  const bool needs_gate = may_have_read_only_loads(kernel);
  BasicBlock& entry = kernel.getEntryBlock();
  for (AllocaInst* array : all_of_kind<AllocaInst>(kernel)) {
    if (array != &entry.front()) array->moveBefore(entry.begin());
  }
  IRBuilder<> builder(&entry, entry.getFirstNonPHIOrDbgOrAlloca());
  builder.CreateIntrinsic(Intrinsic::nvvm_griddepcontrol_wait, {});
  if (!needs_gate) return;

  // The assembler too moves read-only loads ahead of the wait. It cannot move them past a way out
  // that depends on the clock after the wait, although that way is never taken.
  Value* zero = gpu::load_from_launch(builder, offsetof(GpuLaunch, zero), builder.getInt32Ty());
  Value* clock = builder.CreateIntrinsic(Intrinsic::nvvm_read_ptx_sreg_clock, {});
  Value* never = builder.CreateIsNotNull(builder.CreateAnd(clock, zero));
  Instruction* end = SplitBlockAndInsertIfThen(never, builder.GetInsertPoint(), true);
  ReplaceInstWithInst(end, ReturnInst::Create(kernel.getContext()));
}

}  // namespace weft::nvptx
