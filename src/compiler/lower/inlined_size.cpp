#include "compiler/lower/inlined_size.hpp"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

#include "compiler/lower/builtin_linker.hpp"
#include "compiler/lower/inline_calls.hpp"
#include "compiler/lower/opaque_types.hpp"
#include "compiler/lower/target_queries.hpp"

namespace weft {
namespace {

using namespace llvm;

/// No builtin has more instructions. The largest, lgamma_r of 16 components, has about half.
constexpr std::uint64_t largest_builtin = 10'000;

bool comes_from_library(const Function& function) {
  return function.isDeclaration() && !stays_undefined(function) &&
         !is_target_query(function.getName());
}

/// Links builtins into a module of its own, to count their instructions.
class BuiltinSizes {
 public:
  explicit BuiltinSizes(LLVMContext& context) : module_("sizes", context), linker_(module_, {}) {}

  Expected<std::uint64_t> of(const Function& declaration) {
    FunctionCallee twin =
        module_.getOrInsertFunction(declaration.getName(), types_.type_for(declaration));
    return count(*cast<Function>(twin.getCallee()));
  }

 private:
  Expected<std::uint64_t> count(Function& builtin) {
    if (!comes_from_library(builtin)) return counts_.lookup(&builtin);
    if (Error error = linker_.define(builtin)) return error;
    std::uint64_t total = builtin.getInstructionCount();
    for (Instruction& instruction : instructions(builtin)) {
      auto* call = dyn_cast<CallInst>(&instruction);
      if (!call) continue;
      Expected<std::uint64_t> callee = count(*call->getCalledFunction());
      if (!callee) return callee;
      total += *callee;
    }
    return counts_[&builtin] = total;
  }

  llvm::Module module_;
  BuiltinLinker linker_;
  OpaqueTypeReplacer types_;
  DenseMap<const Function*, std::uint64_t> counts_;
};

/// LLVM takes apart an array that is loaded or stored whole, so each of its bytes counts.
std::uint64_t weight_of(const Instruction& instruction) {
  if (!isa<LoadInst, StoreInst>(instruction)) return 1;
  Type* type = getLoadStoreType(&instruction);
  return type->isAggregateType() ? instruction.getDataLayout().getTypeStoreSize(type) : 1;
}

InlinedSize size_of(const Function& function, const InlinedSizes& callees) {
  InlinedSize total;
  std::uint64_t largest_callee_bytes = 0;
  for (const Instruction& instruction : instructions(function)) {
    total.instructions = SaturatingAdd(total.instructions, weight_of(instruction));
    if (const auto* variable = dyn_cast<AllocaInst>(&instruction)) {
      const auto bytes = variable->getAllocationSize(function.getDataLayout());
      total.private_bytes =
          bytes ? SaturatingAdd(total.private_bytes, bytes->getFixedValue()) : UINT64_MAX;
    } else if (const auto* call = dyn_cast<CallBase>(&instruction)) {
      const InlinedSize callee =
          callees.lookup(call->getCalledOperand()->stripPointerCastsAndAliases());
      total.instructions = SaturatingAdd(total.instructions, callee.instructions);
      largest_callee_bytes = std::max(largest_callee_bytes, callee.private_bytes);
    }
  }
  total.private_bytes = SaturatingAdd(total.private_bytes, largest_callee_bytes);
  return total;
}

Expected<InlinedSizes> measure(ArrayRef<const Function*> functions,
                               function_ref<Expected<std::uint64_t>(const Function&)> of_builtin) {
  InlinedSizes sizes;
  for (const Function* function : functions) {
    InlinedSize size = size_of(*function, sizes);
    if (comes_from_library(*function)) {
      if (Error error = of_builtin(*function).moveInto(size.instructions)) return error;
    }
    sizes[function] = size;
  }
  return sizes;
}

}  // namespace

Expected<InlinedSizes> inlined_sizes(ArrayRef<const Function*> functions, std::uint64_t limit) {
  InlinedSizes bounds =
      cantFail(measure(functions, [](const Function&) { return largest_builtin; }));
  if (all_of(bounds, [&](const auto& entry) { return entry.second.instructions <= limit; })) {
    return bounds;
  }
  BuiltinSizes builtins(functions.front()->getContext());
  return measure(functions, [&](const Function& builtin) { return builtins.of(builtin); });
}

}  // namespace weft
