#include "compiler/fuse/fuse_steps.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Linker/Linker.h>

#include "compiler/frontend/build_program.hpp"
#include "compiler/frontend/signatures.hpp"
#include "compiler/fuse/joiner.hpp"
#include "compiler/fuse/step.hpp"
#include "compiler/ir/dump.hpp"
#include "compiler/ir/pass_runner.hpp"
#include "compiler/lower/isolate_kernel.hpp"

namespace weft::fuse {
namespace {

using namespace llvm;

/// Traces and profilers show it: "fused[scale+add]". A lone step keeps its name.
std::string name_of_kernel(const FusionRequest& request) {
  constexpr std::size_t most_named = 6;
  const ArrayRef steps = request.recipe->steps;
  SmallVector<std::string> names;
  for (const StepRecipe& step : steps.take_front(most_named)) {
    names.push_back(request.kernels[step.kernel].signature.name);
  }
  if (steps.size() > most_named)
    names.push_back(std::to_string(steps.size() - most_named) + " more");
  return (steps.size() > 1 ? "fused[" + join(names, "+") + "]" : names.front());
}

/// A module with each of the request's kernels, lowered, under its name_of_step.
Expected<std::unique_ptr<llvm::Module>> link_steps(const FusionRequest& request,
                                                   LLVMContext& context) {
  std::unique_ptr<llvm::Module> all;
  for (const auto [index, source] : enumerate(request.kernels)) {
    Expected<Step> step = lower_step(source, request.target, context);
    if (!step) return step.takeError();
    step->kernel->setName(name_of_step(index));
    step->kernel->setLinkage(GlobalValue::ExternalLinkage);
    if (!all) {
      all = std::move(step->module);
      continue;
    }
    // The library fuses only kernels that agree in the options that still matter.
    if (NamedMDNode* flags = step->module->getModuleFlagsMetadata()) flags->eraseFromParent();
    step->module->setTargetTriple(all->getTargetTriple());
    step->module->setDataLayout(all->getDataLayout());
    if (Linker::linkModules(*all, std::move(step->module))) {
      return createStringError("the kernels cannot be linked");
    }
  }
  return all;
}

/// Each parameter is passed as the first argument that it stands for is.
Function& declare_kernel(llvm::Module& module, const FusionRequest& request) {
  LLVMContext& context = module.getContext();
  SmallVector<Type*> types;
  SmallVector<AttributeSet> attributes;
  for (const StepRecipe& step : request.recipe->steps) {
    const Function& model = *module.getFunction(name_of_step(step.kernel));
    for (const auto [index, parameter] : enumerate(step.parameters)) {
      if (parameter != types.size()) continue;
      const bool is_argument = index < model.arg_size();
      types.push_back(is_argument ? model.getArg(index)->getType() : Type::getInt32Ty(context));
      attributes.push_back(is_argument && model.getArg(index)->hasByValAttr()
                               ? model.getAttributes().getParamAttrs(index)
                               : AttributeSet());
    }
  }
  types.append(request.recipe->recomputed_dimensions, Type::getInt32Ty(context));
  Function& kernel =
      *Function::Create(FunctionType::get(Type::getVoidTy(context), types, false),
                        GlobalValue::ExternalLinkage, name_of_kernel(request), module);
  kernel.setCallingConv(CallingConv::SPIR_KERNEL);
  const AttributeSet of_function =
      module.getFunction(name_of_step(0))->getAttributes().getFnAttrs();
  kernel.setAttributes(AttributeList::get(context, of_function, {}, attributes));
  kernel.removeFnAttr("uniform-work-group-size");
  return kernel;
}

}  // namespace

Expected<weft::Module> fuse_steps(const FusionRequest& request) {
  LLVMContext context;
  Expected<std::unique_ptr<llvm::Module>> linked = link_steps(request, context);
  if (!linked) return linked.takeError();
  llvm::Module& module = **linked;

  Function& kernel = declare_kernel(module, request);
  const Recipe& recipe = *request.recipe;
  Joiner joiner(recipe, *BasicBlock::Create(context, "", &kernel));
  ReturnInst::Create(context,
                     &joiner.append(std::span(recipe.steps).subspan(recipe.recomputed_steps)));
  PassRunner().run(kernel, "sroa<preserve-cfg>,dce");
  remove_unused_globals(kernel);
  module.addModuleFlag(llvm::Module::Max, "weft.fused", 1);
  if (recipe.is_tiled) module.addModuleFlag(llvm::Module::Max, "weft.tiled", 1);
  dump_stage(module, "fused");
  if (verifyModule(module)) return createStringError("internal error: the fused kernel is invalid");

  weft::Module fused{.ir = write_ir(module)};
  if (llvm::Error error = describe_kernels(module).moveInto(fused.kernels)) return error;
  return fused;
}

}  // namespace weft::fuse
