#include "compiler/targets/nvptx/machine.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/DiagnosticPrinter.h>
#include <llvm/IR/IntrinsicsNVPTX.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/OptBisect.h>
#include <llvm/MC/MCSubtargetInfo.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Support/TargetSelect.h>

#include "compiler/ir/llvm_options.hpp"
#include "compiler/targets/nvptx/high_halves.hpp"
#include "compiler/targets/nvptx/long_shifts.hpp"
#include "compiler/targets/nvptx/loop_ends.hpp"
#include "compiler/targets/nvptx/narrow_indexes.hpp"
#include "compiler/targets/nvptx/narrow_stores.hpp"
#include "compiler/targets/nvptx/respell.hpp"
#include "compiler/targets/nvptx/selection_faults.hpp"
#include "compiler/targets/nvptx/unsafe_pairs.hpp"
#include "contract/gpu_generations.hpp"

namespace weft::nvptx {
namespace {

using namespace llvm;

/// Keeps the first error of the back end, such as inline PTX with an unknown constraint.
struct ErrorCatcher final : DiagnosticHandler {
  explicit ErrorCatcher(std::string& message) : message(message) {}

  bool handleDiagnostics(const DiagnosticInfo& diagnostic) override {
    if (diagnostic.getSeverity() == DS_Error && message.empty()) {
      raw_string_ostream stream(message);
      DiagnosticPrinterRawOStream printer(stream);
      diagnostic.print(printer);
    }
    return true;
  }

  std::string& message;
};

/// LLVM 22's straight-line strength reduction takes the distance between two indexes in 32 bits,
/// which gives a wrong address if they are 2^31 apart. share_addresses does most of its job.
struct WithoutStrengthReduction final : OptPassGate {
  bool isEnabled() const override { return true; }
  bool shouldRunPass(StringRef name, StringRef /*unit*/) const override { return name != "slsr"; }
};

/// `Change` must keep each branch and what each value means, since the analyses are kept.
template <void (*Change)(Function&)>
struct PlainPass final : FunctionPass {
  static inline char id = 0;

  PlainPass() : FunctionPass(id) {}

  void getAnalysisUsage(AnalysisUsage& usage) const override { usage.setPreservesAll(); }

  bool runOnFunction(Function& function) override {
    Change(function);
    return true;
  }
};

/// Puts each guard just before the pass that needs it, as earlier ones would undo it.
struct BackEndPasses final : legacy::PassManager {
  void add(Pass* pass) override {
    if (pass->getPassName() == "GPU Load and Store Vectorizer") {
      PassManager::add(pass_to_end_loops_at_zero());
      PassManager::add(new PlainPass<hide_narrow_indexes>);
    } else if (pass->getPassName() == "Lower aggregate copies/intrinsics into loops") {
      PassManager::add(new PlainPass<keep_wide_loads_from_their_stores>);
      PassManager::add(new PlainPass<move_within_one_space>);
      PassManager::add(new PlainPass<keep_shifts_into_the_sign>);
    }
    PassManager::add(pass);
  }
};

std::string avoid_assembler_faults(StringRef ptx) {
  const ShiftCounts unsafe_shifts = unsafe_long_shifts(ptx);
  std::string text;
  for (const StringRef line : split(ptx.rtrim('\n'), '\n')) {
    std::string mended = shift_long_by_words(line, unsafe_shifts);
    for (const auto mend : {copy_before_narrow_store, respell, shift_out_high_shorts,
                            shift_out_high_word, tie_words_of_converted_long}) {
      mended = mend(mended);
    }
    text += mended + '\n';
  }
  return text;
}

}  // namespace

gpu::Hardware hardware_of(const weft::Target& target) {
  const GpuGeneration& generation = gpu_generation(target.instruction_set);
  using namespace Intrinsic;
  return {
      .thread_id = {nvvm_read_ptx_sreg_tid_x, nvvm_read_ptx_sreg_tid_y, nvvm_read_ptx_sreg_tid_z},
      .block_size = {nvvm_read_ptx_sreg_ntid_x, nvvm_read_ptx_sreg_ntid_y,
                     nvvm_read_ptx_sreg_ntid_z},
      .block_id = {nvvm_read_ptx_sreg_ctaid_x, nvvm_read_ptx_sreg_ctaid_y,
                   nvvm_read_ptx_sreg_ctaid_z},
      .lane_id = nvvm_read_ptx_sreg_laneid,
      .active_lanes = nvvm_activemask,
      .ballot = nvvm_vote_ballot_sync,
      .warp_barrier = nvvm_bar_warp_sync,
      .most_registers = 255,
      .register_unit = 8,
      .multiprocessor_registers = 65536,
      .multiprocessor_threads = generation.resident_threads,
      .multiprocessor_blocks = generation.resident_blocks,
      .multiprocessor_local_bytes = generation.shared_kibibytes << 10,
      .schedulers = 4,
      .copies_asynchronously = generation.capability >= 80,
  };
}

Expected<std::unique_ptr<TargetMachine>> create_machine(const weft::Target& target) {
  LLVMInitializeNVPTXTargetInfo();
  LLVMInitializeNVPTXTarget();
  LLVMInitializeNVPTXTargetMC();
  LLVMInitializeNVPTXAsmPrinter();
  const Triple triple("nvptx64-nvidia-cuda");
  std::string error;
  const llvm::Target* back_end = TargetRegistry::lookupTarget(triple, error);
  if (!back_end) return createStringError(error);
  const std::unique_ptr<MCSubtargetInfo> names(back_end->createMCSubtargetInfo(triple, "", ""));
  if (!names->isCPUStringValid(target.instruction_set)) {
    return createStringError("unknown GPU architecture " + target.instruction_set);
  }
  TargetOptions options;
  options.AllowFPOpFusion = FPOpFusion::Strict;
  return std::unique_ptr<TargetMachine>(back_end->createTargetMachine(
      triple, target.instruction_set, "+ptx" + std::to_string(target.ptx_version), options,
      std::nullopt, std::nullopt, CodeGenOptLevel::Default));
}

Expected<std::string> emit_ptx(Module& module, TargetMachine& machine) {
  SmallString<0> text;
  raw_svector_ostream stream(text);
  // There is no library to convert `unsigned long long`, which has 128 bits.
  set_llvm_option("expand-fp-convert-bits", "64");
  BackEndPasses passes;
  TargetLibraryInfoImpl library(module.getTargetTriple());
  library.disableAllFunctions();
  passes.add(new TargetLibraryInfoWrapperPass(library));
  if (machine.addPassesToEmitFile(passes, stream, nullptr, CodeGenFileType::AssemblyFile)) {
    return createStringError("LLVM cannot write PTX");
  }

  std::string error;
  LLVMContext& context = module.getContext();
  std::unique_ptr<DiagnosticHandler> previous = context.getDiagnosticHandler();
  context.setDiagnosticHandler(std::make_unique<ErrorCatcher>(error));
  OptPassGate& previous_gate = context.getOptPassGate();
  WithoutStrengthReduction gate;
  context.setOptPassGate(gate);
  passes.run(module);
  context.setOptPassGate(previous_gate);
  context.setDiagnosticHandler(std::move(previous));
  if (!error.empty()) return createStringError(error);
  return avoid_assembler_faults(separate_unsafe_pairs(text));
}

}  // namespace weft::nvptx
