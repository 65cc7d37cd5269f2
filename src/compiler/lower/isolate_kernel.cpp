#include "compiler/lower/isolate_kernel.hpp"

#include <llvm/ADT/SetVector.h>

#include "compiler/ir/instructions.hpp"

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

/// Adds the global objects that the operands of `user` name, at any depth.
void collect_globals(User& user, SetVector<GlobalObject*>& globals) {
  for (Value* operand : user.operands()) {
    if (auto* global = dyn_cast<GlobalObject>(operand)) {
      globals.insert(global);
    } else if (isa<ConstantAggregate, ConstantExpr>(operand)) {
      collect_globals(*cast<User>(operand), globals);
    } else if (auto* alias = dyn_cast<GlobalAlias>(operand)) {
      collect_globals(*alias, globals);
    }
  }
}

Expected<SetVector<GlobalObject*>> load_reachable(Function& kernel) {
  SetVector<GlobalObject*> reached;
  reached.insert(&kernel);
  for (size_t index = 0; index < reached.size(); ++index) {
    auto* function = dyn_cast<Function>(reached[index]);
    if (!function) {
      collect_globals(*reached[index], reached);
      continue;
    }
    if (Error error = function->materialize()) return error;
    for (Instruction& instruction : instructions(*function)) collect_globals(instruction, reached);
  }
  return reached;
}

}  // namespace

Error isolate_kernel(Function& kernel) {
  Module& program = *kernel.getParent();
  Expected<SetVector<GlobalObject*>> reached = load_reachable(kernel);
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
  const SetVector<GlobalObject*> reached = cantFail(load_reachable(kernel));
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
