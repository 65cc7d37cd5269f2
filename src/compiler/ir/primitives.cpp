#include "compiler/ir/primitives.hpp"

#include <llvm/IR/Module.h>

namespace weft {
namespace {

using namespace llvm;

enum class Effect : std::uint8_t {
  none,         ///< A pure function of the work-item.
  ordered,      ///< Keeps its place among its like, but touches no memory of the kernel's.
  lanes,        ///< As `ordered`, and depends on which work-items reach it.
  synchronises  ///< Other work-items' writes become visible.
};

struct Row {
  StringLiteral name;
  StringLiteral type;  ///< Result, then operands: void, bool, int, long, global or any pointer.
  Effect effect;
};

/// In the order of the enumeration.
constexpr Row rows[] = {
    {"__weft_global_id", "li", Effect::none},
    {"__weft_local_id", "li", Effect::none},
    {"__weft_group_id", "li", Effect::none},
    {"__weft_global_size", "li", Effect::none},
    {"__weft_local_size", "li", Effect::none},
    {"__weft_enqueued_local_size", "li", Effect::none},
    {"__weft_num_groups", "li", Effect::none},
    {"__weft_global_offset", "li", Effect::none},
    {"__weft_work_dim", "i", Effect::none},
    {"__weft_max_sub_group_size", "i", Effect::none},
    {"__weft_sub_group_local_id", "i", Effect::none},
    {"__weft_program_variables", "g", Effect::none},
    {"__weft_printf_buffer", "g", Effect::none},
    {"__weft_checker", "g", Effect::none},
    {"__weft_is_local", "ba", Effect::none},
    {"__weft_is_private", "ba", Effect::none},
    {"__weft_clock", "l", Effect::ordered},
    {"__weft_barrier", "v", Effect::synchronises},
    {"__weft_sub_group_barrier", "v", Effect::synchronises},
    {"__weft_ballot", "ib", Effect::lanes},
    {"__weft_shuffle", "iii", Effect::lanes},
};
static_assert(std::size(rows) == static_cast<size_t>(Primitive::shuffle) + 1);

Type* type_of(char letter, LLVMContext& context) {
  switch (letter) {
    case 'b': return Type::getInt1Ty(context);
    case 'i': return Type::getInt32Ty(context);
    case 'l': return Type::getInt64Ty(context);
    case 'g': return PointerType::get(context, global_space);
    case 'a': return PointerType::get(context, generic_space);
    default: return Type::getVoidTy(context);
  }
}

void annotate(Function& function, Effect effect) {
  function.setAttributes({});
  function.setDoesNotThrow();
  function.setWillReturn();
  if (effect == Effect::none) {
    function.setDoesNotAccessMemory();
    function.setSpeculatable();
  } else if (effect != Effect::synchronises) {
    function.setOnlyAccessesInaccessibleMemory();
  }
  if (effect == Effect::lanes || effect == Effect::synchronises) {
    function.setConvergent();
    function.addFnAttr(Attribute::NoMerge);
  }
}

}  // namespace

bool is_primitive_name(StringRef name) {
  return any_of(rows, [&](const Row& row) { return row.name == name; });
}

std::optional<Primitive> primitive_of(const Value* value) {
  const auto* call = dyn_cast<CallInst>(value);
  const Function* callee = call ? call->getCalledFunction() : nullptr;
  if (!callee || !callee->getName().starts_with("__weft_")) return std::nullopt;
  const Row* row = find_if(rows, [&](const Row& row) { return row.name == callee->getName(); });
  if (row == std::end(rows)) return std::nullopt;
  return static_cast<Primitive>(row - rows);
}

unsigned dimension_of(const Value* call) {
  return cast<ConstantInt>(cast<CallInst>(call)->getArgOperand(0))->getZExtValue();
}

Function* declare_primitive(Module& module, Primitive which) {
  const Row& row = rows[static_cast<size_t>(which)];
  SmallVector<Type*> operands;
  for (char letter : row.type.drop_front()) {
    operands.push_back(type_of(letter, module.getContext()));
  }
  auto* type = FunctionType::get(type_of(row.type[0], module.getContext()), operands, false);
  auto* function = cast<Function>(module.getOrInsertFunction(row.name, type).getCallee());
  annotate(*function, row.effect);
  return function;
}

void annotate_primitives(Module& module) {
  for (const Row& row : rows) {
    Function* function = module.getFunction(row.name);
    if (!function) continue;
    annotate(*function, row.effect);
    // Clang marks every call convergent, which would pin even the pure ones in place.
    for (User* user : function->users()) {
      if (auto* call = dyn_cast<CallInst>(user)) call->setAttributes({});
    }
  }
}

CallInst* call_primitive(IRBuilderBase& builder, Primitive which, ArrayRef<Value*> operands) {
  Function* function = declare_primitive(*builder.GetInsertBlock()->getModule(), which);
  CallInst* call = builder.CreateCall(function, operands);
  call->setCallingConv(function->getCallingConv());
  return call;
}

CallInst* call_primitive(IRBuilderBase& builder, Primitive which, unsigned dimension) {
  Value* operand = builder.getInt32(dimension);
  return call_primitive(builder, which, ArrayRef(operand));
}

}  // namespace weft
