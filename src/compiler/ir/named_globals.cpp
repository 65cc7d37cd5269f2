#include "compiler/ir/named_globals.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/Constants.h>

namespace weft {

using namespace llvm;

SmallVector<GlobalValue*, 4> globals_named_by(const User& user) {
  SmallVector<GlobalValue*, 4> globals;
  SmallSetVector<const User*, 8> users;
  users.insert(&user);
  for (std::size_t next = 0; next < users.size(); ++next) {
    for (Value* operand : users[next]->operands()) {
      if (auto* global = dyn_cast<GlobalValue>(operand)) {
        globals.push_back(global);
      } else if (isa<ConstantAggregate, ConstantExpr>(operand)) {
        users.insert(cast<User>(operand));
      }
    }
  }
  return globals;
}

}  // namespace weft
