#include "compiler/targets/nvptx/integer_units.hpp"

#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/Local.h>

#include "compiler/ir/components.hpp"
#include "compiler/ir/instructions.hpp"
#include "compiler/targets/gpu/bit_mixing.hpp"
#include "compiler/targets/gpu/launch_parameter.hpp"
#include "contract/gpu_launch.hpp"

namespace weft::nvptx {
namespace {

using namespace llvm;

/// The assembler merges fewer operations than this, and a function of three words needs no more
/// than the second.
constexpr unsigned least_merged = 4;
constexpr unsigned most_merged = 8;

/// An instruction of PTX with three 32-bit operands.
Value* call_ptx(IRBuilderBase& builder, const std::string& text, ArrayRef<Value*> operands) {
  Type* word = builder.getInt32Ty();
  FunctionType* type = FunctionType::get(word, {word, word, word}, /*isVarArg=*/false);
  CallInst* call = builder.CreateCall(
      InlineAsm::get(type, text, "=r,r,r,r", /*hasSideEffects=*/false), operands);
  call->setDoesNotAccessMemory();
  call->setDoesNotThrow();
  return call;
}

/// The operations that feed one and have no other use, as a function of their inputs.
class LogicTree {
 public:
  explicit LogicTree(BinaryOperator& root) : root_(root) { table_ = table_of(root); }

  bool is_worth_merging() const {
    return inputs_.size() == columns.size() && operations_ >= least_merged &&
           operations_ <= most_merged;
  }

  /// Works on the 32-bit pieces of whatever type the tree has.
  Value* merged() const {
    IRBuilder<> builder(&root_);
    const unsigned count = root_.getType()->getPrimitiveSizeInBits() / 32;
    Type* word = builder.getInt32Ty();
    Type* words = count == 1 ? word : FixedVectorType::get(word, count);
    const SmallVector<Value*> inputs(
        map_range(inputs_, [&](Value* input) { return builder.CreateBitCast(input, words); }));
    const std::string text = "lop3.b32 $0, $1, $2, $3, " + std::to_string(table_) + ";";
    Value* result = for_each_component(builder, words, [&](auto component_of) {
      return call_ptx(builder, text, SmallVector<Value*>(map_range(inputs, component_of)));
    });
    return builder.CreateBitCast(result, root_.getType());
  }

 private:
  /// The truth tables of the three inputs, as PTX defines them.
  static constexpr std::array<std::uint8_t, 3> columns{0xf0, 0xcc, 0xaa};

  std::uint8_t table_of(Value& value) {
    auto* operation = dyn_cast<BinaryOperator>(&value);
    const bool is_inside = operation && operation->isBitwiseLogicOp() &&
                           operation->getParent() == root_.getParent() &&
                           (operation == &root_ || operation->hasOneUse());
    if (!is_inside || ++operations_ > most_merged) return table_of_input(value);
    const std::uint8_t left = table_of(*operation->getOperand(0));
    const std::uint8_t right = table_of(*operation->getOperand(1));
    switch (operation->getOpcode()) {
      case Instruction::And: return left & right;
      case Instruction::Or: return left | right;
      default: return left ^ right;
    }
  }

  std::uint8_t table_of_input(Value& value) {
    if (match(&value, PatternMatch::m_AllOnes())) return 0xff;
    if (!is_contained(inputs_, &value)) inputs_.push_back(&value);
    return columns[(find(inputs_, &value) - inputs_.begin()) % columns.size()];
  }

  BinaryOperator& root_;
  SmallVector<Value*> inputs_;
  unsigned operations_ = 0;
  std::uint8_t table_ = 0;
};

/// The hardware rotates one term of a sum for nothing.
bool has_rotated_term(const Instruction& sum) {
  return any_of(sum.operand_values(), [](const Value* term) {
    return term->hasOneUse() && isa<IntrinsicInst>(term) && gpu::moves_bits(*term);
  });
}

/// A multiply-add has room for one operand that is not in a thread's registers. If any needs that
/// for a constant, the assembler keeps the factor in a register for all, and reading it there costs
/// more than the multiplier saves. From hashcat's SHA-256, which then takes a quarter longer.
bool has_constant_term(const Instruction& sum) {
  return any_of(sum.operand_values(), IsaPred<Constant>);
}

}  // namespace

void merge_logic(Function& function) {
  const SmallVector<BinaryOperator*> operations = all_of_kind<BinaryOperator>(function);
  SmallVector<WeakVH> pending(operations.begin(), operations.end());
  while (!pending.empty()) {
    auto* root = cast_or_null<BinaryOperator>(pending.pop_back_val());
    if (!root || !root->isBitwiseLogicOp() || root->getType()->getScalarSizeInBits() % 32 != 0) {
      continue;
    }
    if (const LogicTree tree(*root); tree.is_worth_merging()) {
      root->replaceAllUsesWith(tree.merged());
      RecursivelyDeleteTriviallyDeadInstructions(root);
    }
  }
}

void add_on_multiplier(Function& kernel) {
  IRBuilder<> builder(&*kernel.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  Value* one = gpu::load_from_launch(builder, offsetof(GpuLaunch, one), builder.getInt32Ty());
  for (BasicBlock& block : make_filter_range(kernel, gpu::mixes_bits)) {
    for (Instruction& sum : make_early_inc_range(block)) {
      if (!gpu::is_sum_of_words(sum) || has_rotated_term(sum) || has_constant_term(sum)) continue;
      builder.SetInsertPoint(&sum);
      Value* result = for_each_component(builder, sum.getType(), [&](auto component_of) {
        return call_ptx(builder, "mad.lo.u32 $0, $1, $2, $3;",
                        {component_of(sum.getOperand(0)), one, component_of(sum.getOperand(1))});
      });
      replace_and_erase(sum, result);
    }
  }
}

}  // namespace weft::nvptx
