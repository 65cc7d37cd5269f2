#include "compiler/targets/cpu/machine.hpp"

#include <llvm/CodeGen/Passes.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/DiagnosticPrinter.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/MC/MCSubtargetInfo.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/TargetParser/Host.h>

#include <map>

#include "compiler/ir/llvm_options.hpp"
#include "compiler/targets/cpu/x86_masked_loads.hpp"

namespace weft::cpu {
namespace {

using namespace llvm;

/// LLVM's figures for these are from before the microcode against Gather Data Sampling, with which
/// a gather takes three times as long or more.
constexpr StringLiteral with_slowed_gathers[] = {"skylake",    "skylake-avx512", "cascadelake",
                                                 "cooperlake", "icelake-client", "icelake-server",
                                                 "tigerlake",  "rocketlake"};

void register_back_end(const Triple& triple) {
  if (triple.isX86()) {
    LLVMInitializeX86TargetInfo();
    LLVMInitializeX86Target();
    LLVMInitializeX86TargetMC();
    LLVMInitializeX86AsmPrinter();
    LLVMInitializeX86AsmParser();
  } else {
    LLVMInitializeAArch64TargetInfo();
    LLVMInitializeAArch64Target();
    LLVMInitializeAArch64TargetMC();
    LLVMInitializeAArch64AsmPrinter();
    LLVMInitializeAArch64AsmParser();
  }
}

/// The schedulers take time that is cubic in how many memory accesses they may reorder at once. At
/// LLVM's default of 1,000, one block that clears a gang's private array can take ten seconds.
void limit_scheduling() { set_llvm_option("dag-maps-huge-region", "128"); }

/// Keeps the back end's errors, such as bad inline assembly, from ending the process.
struct ErrorCollector : DiagnosticHandler {
  explicit ErrorCollector(std::string& text) : stream(text) {}

  bool handleDiagnostics(const DiagnosticInfo& diagnostic) override {
    DiagnosticPrinterRawOStream printer(stream);
    if (diagnostic.getSeverity() == DS_Error) diagnostic.print(printer);
    return true;
  }

  raw_string_ostream stream;
};

/// The passes that the back end asks for, with Weft's own among them.
struct BackEndPasses final : legacy::PassManager {
  void add(Pass* pass) override {
    if (pass->getPassID() == &PeepholeOptimizerLegacyID) {
      PassManager::add(keep_masked_loads_apart());
    }
    PassManager::add(pass);
  }
};

}  // namespace

Expected<Machine&> Machine::find(const weft::Target& target) {
  static auto& machines = *new std::map<weft::Target, Machine>;
  if (const auto known = machines.find(target); known != machines.end()) return known->second;

  const InstructionSet* set = find_instruction_set(target.instruction_set);
  if (!set) {
    return createStringError("unknown instruction set '" + target.instruction_set + "'");
  }
  const Triple triple{std::string(set->triple)};
  register_back_end(triple);
  std::string problem;
  const llvm::Target* back_end = TargetRegistry::lookupTarget(triple, problem);
  if (!back_end) return createStringError(problem);

  TargetOptions options;
  options.AllowFPOpFusion = FPOpFusion::Strict;
  Machine& machine = machines[target];
  machine.code_generator_.reset(
      back_end->createTargetMachine(triple, set->baseline, "", options, Reloc::PIC_));
  const bool is_host = Triple(sys::getProcessTriple()).getArch() == triple.getArch();
  machine.tune_for_ = !target.tune_for.empty()
                          ? target.tune_for
                          : (is_host ? sys::getHostCPUName() : "generic").str();
  machine.set_ = *set;
  if (set->unit.gathers) {
    const std::unique_ptr<MCSubtargetInfo> tuned(
        back_end->createMCSubtargetInfo(triple, machine.tune_for_, ""));
    machine.set_.unit.fast_gathers = tuned->checkFeatures("+fast-gather") &&
                                     !is_contained(with_slowed_gathers, machine.tune_for_);
  }
  return machine;
}

void Machine::adopt(Module& module) const {
  module.setTargetTriple(code_generator_->getTargetTriple());
  module.setDataLayout(code_generator_->createDataLayout());
  for (Function& function : module) {
    if (function.isDeclaration()) continue;
    function.setCallingConv(CallingConv::C);
    function.removeFnAttr("target-features");
    function.removeFnAttr("frame-pointer");
    function.addFnAttr("target-cpu", code_generator_->getTargetCPU());
    // The vectoriser has weighed each gather. LLVM would put a branch for each lane in its place.
    if (unit().gathers) function.addFnAttr("target-features", "+fast-gather");
    function.addFnAttr("tune-cpu", tune_for_);
    // Without both, 512-bit vectors may be split in two.
    function.addFnAttr("prefer-vector-width", std::to_string(unit().bits));
    function.addFnAttr("min-legal-vector-width", std::to_string(unit().bits));
    function.setUWTableKind(UWTableKind::Async);
  }
}

Expected<std::string> Machine::emit(Module& module, Output output, CodeGenOptLevel level) {
  SmallString<0> bytes;
  raw_svector_ostream stream(bytes);
  std::string errors;
  module.getContext().setDiagnosticHandler(std::make_unique<ErrorCollector>(errors));
  code_generator_->setOptLevel(level);
  limit_scheduling();
  BackEndPasses passes;
  code_generator_->addPassesToEmitFile(
      passes, stream, nullptr,
      output == Output::assembly ? CodeGenFileType::AssemblyFile : CodeGenFileType::ObjectFile);
  passes.run(module);
  module.getContext().setDiagnosticHandler(std::make_unique<DiagnosticHandler>());
  if (!errors.empty()) return createStringError(errors);
  return std::string(bytes);
}

}  // namespace weft::cpu
