#include "compiler/lower/isolate_kernel.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/DebugInfoMetadata.h>

#include "compiler/ir/instructions.hpp"
#include "compiler/ir/named_globals.hpp"

namespace weft {
namespace {

using namespace llvm;

/// C++ for OpenCL makes one constructor an alias of another.
void resolve_aliases(Module& program) {
  for (GlobalAlias& alias : make_early_inc_range(program.aliases())) {
    alias.replaceAllUsesWith(alias.getAliasee());
    alias.eraseFromParent();
  }
}

/// Clang puts a kernel's code in a twin function, which other kernels can call. Moving it back
/// saves a copy of it and of its struct arguments, and a debugger shows one frame for the two.
Error absorb_twin(Function& kernel) {
  Function* twin =
      kernel.getParent()->getFunction(("__clang_ocl_kern_imp_" + kernel.getName()).str());
  if (!twin || twin->isDeclaration() || twin->getFunctionType() != kernel.getFunctionType()) {
    return Error::success();
  }
  if (Error error = twin->materialize()) return error;
  kernel.deleteBody();
  kernel.splice(kernel.end(), twin);
  for (auto [from, to] : zip(twin->args(), kernel.args())) {
    from.replaceAllUsesWith(&to);
    to.takeName(&from);
  }
  if (DISubprogram* source = twin->getSubprogram()) {
    source->replaceLinkageName(nullptr);
    kernel.setSubprogram(source);
  }
  twin->deleteBody();
  return Error::success();
}

using GlobalSet = SetVector<GlobalValue*>;

Expected<GlobalSet> load_reachable(Function& kernel) {
  GlobalSet reached;
  reached.insert(&kernel);
  for (size_t index = 0; index < reached.size(); ++index) {
    auto* function = dyn_cast<Function>(reached[index]);
    if (!function) {
      reached.insert_range(globals_named_by(*reached[index]));
      continue;
    }
    if (Error error = function->materialize()) return error;
    for (const Instruction& instruction : instructions(*function)) {
      reached.insert_range(globals_named_by(instruction));
    }
  }
  return reached;
}

}  // namespace

Error isolate_kernel(Function& kernel) {
  Module& program = *kernel.getParent();
  if (Error error = absorb_twin(kernel)) return error;
  Expected<GlobalSet> reached = load_reachable(kernel);
  if (!reached) return reached.takeError();

  for (Function& function : program) {
    function.setComdat(nullptr);
    if (&function == &kernel || function.isDeclaration()) continue;
    function.setName(function.getName() + ".own");
    if (!reached->contains(&function)) function.deleteBody();
  }
  if (Error error = program.materializeAll()) return error;
  resolve_aliases(program);
  return Error::success();
}

void remove_unused_globals(Function& kernel) {
  const GlobalSet reached = cantFail(load_reachable(kernel));
  SmallVector<GlobalObject*> unused;
  for (GlobalObject& global : kernel.getParent()->global_objects()) {
    global.setComdat(nullptr);
    if (!reached.contains(&global)) {
      unused.push_back(&global);
    } else if (&global != &kernel && !global.isDeclaration()) {
      global.setLinkage(GlobalValue::InternalLinkage);
    }
  }
  for (GlobalObject* global : unused) {
    if (auto* function = dyn_cast<Function>(global)) function->deleteBody();
    if (auto* variable = dyn_cast<GlobalVariable>(global)) variable->setInitializer(nullptr);
  }
  for (GlobalObject* global : unused) {
    global->removeDeadConstantUsers();
    global->eraseFromParent();
  }
}

}  // namespace weft
