#include "compiler/targets/gpu/work_items.hpp"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/MDBuilder.h>

#include "compiler/ir/forms.hpp"
#include "compiler/ir/primitives.hpp"
#include "compiler/targets/gpu/jam.hpp"
#include "compiler/targets/gpu/launch_parameter.hpp"
#include "compiler/targets/gpu/local_memory.hpp"
#include "contract/gpu_launch.hpp"
#include "support/arithmetic.hpp"

namespace weft::gpu {
namespace {

using namespace llvm;

/// A work-item's place in one dimension.
struct Position {
  Value* index = nullptr;  ///< The global id, less the offset.
  Value* local_id = nullptr;
  Value* group_id = nullptr;
  Value* local_size = nullptr;
};

/// Builds everything in a new entry block. Ids are 32 bits wide if the launch allows.
class Mapper {
 public:
  Mapper(Function& kernel, const Plan& plan, const LaunchFacts& facts, const Hardware& hardware)
      : kernel_(kernel),
        plan_(plan),
        facts_(facts),
        hardware_(hardware),
        body_(split_entry(kernel)),
        builder_(kernel.getEntryBlock().getTerminator()),
        id_type_(builder_.getIntNTy(facts_.small_ids ? 32 : 64)),
        item_(builder_.getInt32(0)) {}

  bool run() {
    // A stand-in for the work-item's number within its thread, which `jam` replaces.
    if (plan_.items_per_thread() > 1) item_ = builder_.CreateFreeze(item_);
    for (const unsigned dimension : {0, 1, 2}) {
      positions_[dimension] = plan_.flat ? flat_position(dimension) : group_position(dimension);
    }
    answer_queries();
    place_local_memory(builder_, {widen(group_in_block()), plan_.groups},
                       load(offsetof(LaunchBlock, dynamic_local_bytes), builder_.getInt64Ty()));
    skip_items_outside_range();
    return plan_.items_per_thread() == 1 || jam_items();
  }

 private:
  /// Leaves only the allocas in the entry block, and returns the rest.
  static BasicBlock* split_entry(Function& kernel) {
    BasicBlock& entry = kernel.getEntryBlock();
    BasicBlock* body = entry.splitBasicBlock(entry.begin(), "body");
    for (Instruction& instruction : make_early_inc_range(*body)) {
      if (isa<AllocaInst>(instruction)) {
        instruction.moveBefore(entry.getTerminator()->getIterator());
      }
    }
    return body;
  }

  Value* id(std::uint64_t value) { return ConstantInt::get(id_type_, value); }
  Value* narrow(Value* value) { return builder_.CreateZExtOrTrunc(value, id_type_); }
  Value* widen(Value* value) { return builder_.CreateZExt(value, builder_.getInt64Ty(), "", true); }
  Value* add(Value* a, Value* b) { return builder_.CreateAdd(a, b, "", true, facts_.small_ids); }
  Value* multiply(Value* a, Value* b) {
    return builder_.CreateMul(a, b, "", true, facts_.small_ids);
  }

  Value* load(std::size_t offset, Type* type) { return load_from_launch(builder_, offset, type); }

  /// An element of one of LaunchBlock's arrays.
  Value* load(std::size_t offset, unsigned dimension, unsigned bytes = 8) {
    return narrow(load(offset + std::size_t{dimension} * bytes, builder_.getIntNTy(bytes * 8)));
  }

  /// A special register, whose value is below `limit`.
  Value* read(Intrinsic::ID name, std::uint64_t limit) {
    if (limit == 1) return id(0);
    CallInst* call = builder_.CreateIntrinsic(name, {});
    call->addRangeRetAttr(ConstantRange(APInt(32, 0), APInt(32, limit)));
    call->addRetAttr(Attribute::NoUndef);
    return narrow(call);
  }

  Value* threads(unsigned dimension) {
    if (plan_.threads[dimension] != 0) return id(plan_.threads[dimension]);
    if (facts_.global_size[dimension] == 1) return id(1);
    return read(hardware_.block_size[dimension], max_gpu_group_size + 1);
  }

  Value* thread(unsigned dimension) {
    const auto* count = dyn_cast<ConstantInt>(threads(dimension));
    return read(hardware_.thread_id[dimension], count ? count->getZExtValue() : max_gpu_group_size);
  }

  /// The work-items of a block in one dimension, or 0 if only the launch can tell.
  std::uint64_t span(unsigned dimension) const {
    if (plan_.busy_lanes != 0) return facts_.local_size[dimension];
    return std::uint64_t{plan_.threads[dimension]} * plan_.items[dimension] *
           (dimension == 0 ? plan_.groups : 1);
  }

  Value* block(unsigned dimension) {
    const std::uint64_t least_span = std::max<std::uint64_t>(span(dimension), 1);
    std::uint64_t count = divide_up(facts_.global_size[dimension], least_span);
    if (count == 0) count = facts_.small_ids ? INT32_MAX / least_span : UINT64_MAX;
    Value* block = read(hardware_.block_id[dimension], std::min(count, max_grid_size[dimension]));
    // Smaller last groups, like very many blocks, get grids of their own.
    const bool one_grid =
        count <= max_grid_size[dimension] && (plan_.flat || facts_.uniform_groups);
    return one_grid ? block : add(block, load(offsetof(GpuLaunch, first_block), dimension));
  }

  /// The digit of the work-item's number that has `radix` values and the weight `unit`.
  Value* item_digit(std::uint32_t unit, std::uint32_t radix) {
    if (radix == 1) return id(0);
    return builder_.CreateURem(builder_.CreateUDiv(narrow(item_), id(unit)), id(radix));
  }

  Value* group_in_block() {
    return item_digit(plan_.items_per_thread() / plan_.groups, plan_.groups);
  }

  bool are_adjacent(unsigned dimension) const { return plan_.adjacent || dimension != 0; }

  /// The index of the work-item, counting from the start of block `number`. The constant is added
  /// last, where the optimiser sees that neighbours differ by nothing else.
  Value* index_from(Value* number, unsigned dimension) {
    std::uint32_t unit = 1;
    for (unsigned lower = 0; lower < dimension; ++lower) unit *= plan_.items[lower];
    Value* item = item_digit(unit, plan_.items[dimension]);
    Value* items = id(plan_.items[dimension]);
    if (are_adjacent(dimension)) return add(multiply(thread_from(number, dimension), items), item);
    return add(thread_from(multiply(number, items), dimension), multiply(item, threads(dimension)));
  }

  Value* thread_from(Value* number, unsigned dimension) {
    return add(multiply(number, threads(dimension)), thread(dimension));
  }

  Value* enqueued_local_size(unsigned dimension) {
    if (facts_.local_size[dimension] != 0) return id(facts_.local_size[dimension]);
    return load(offsetof(LaunchBlock, local_size), dimension, 4);
  }

  Value* global_size(unsigned dimension) {
    if (facts_.global_size[dimension] != 0) return id(facts_.global_size[dimension]);
    return load(offsetof(LaunchBlock, global_size), dimension);
  }

  Value* global_offset(unsigned dimension) {
    return facts_.zero_offset ? id(0) : load(offsetof(LaunchBlock, global_offset), dimension);
  }

  Position flat_position(unsigned dimension) {
    Value* index = index_from(block(dimension), dimension);
    Value* size = enqueued_local_size(dimension);
    return {.index = index,
            .local_id = builder_.CreateURem(index, size),
            .group_id = builder_.CreateUDiv(index, size),
            .local_size = size};
  }

  Value* lane() { return builder_.CreateURem(thread(0), id(warp_size)); }

  Value* thinned_local_id() {
    return add(multiply(builder_.CreateUDiv(thread(0), id(warp_size)), id(plan_.busy_lanes)),
               lane());
  }

  Position group_position(unsigned dimension) {
    Value* group = block(dimension);
    if (dimension == 0) group = add(multiply(group, id(plan_.groups)), group_in_block());
    const bool is_thinned = plan_.busy_lanes != 0 && dimension == 0;
    Value* local_id = is_thinned ? thinned_local_id() : index_from(id(0), dimension);
    return {.index = add(multiply(group, enqueued_local_size(dimension)), local_id),
            .local_id = local_id,
            .group_id = group,
            .local_size = is_thinned ? enqueued_local_size(dimension)
                                     : multiply(threads(dimension), id(plan_.items[dimension]))};
  }

  Value* answer(Primitive query, unsigned dimension) {
    const Position& position = positions_[dimension];
    switch (query) {
      case Primitive::global_id: return add(position.index, global_offset(dimension));
      case Primitive::local_id: return position.local_id;
      case Primitive::group_id: return position.group_id;
      case Primitive::global_size: return global_size(dimension);
      case Primitive::local_size: return position.local_size;
      case Primitive::enqueued_local_size: return enqueued_local_size(dimension);
      case Primitive::num_groups: return load(offsetof(LaunchBlock, num_groups), dimension);
      default: return global_offset(dimension);
    }
  }

  /// Null for a call that is no question about the launch.
  Value* answer(const Instruction& call, Primitive query) {
    Type* type = call.getType();
    switch (query) {
      case Primitive::work_dim: return load(offsetof(LaunchBlock, work_dim), type);
      case Primitive::printf_buffer: return load(offsetof(LaunchBlock, printf_buffer), type);
      case Primitive::program_variables:
        return load(offsetof(LaunchBlock, program_variables), type);
      default:
        if (query > Primitive::global_offset) return nullptr;
        return widen(answer(query, dimension_of(&call)));
    }
  }

  void answer_queries() {
    for (Instruction& call : make_early_inc_range(instructions(kernel_))) {
      const std::optional<Primitive> query = primitive_of(&call);
      if (Value* value = query ? answer(call, *query) : nullptr) {
        call.replaceAllUsesWith(value);
        call.eraseFromParent();
      }
    }
  }

  bool may_overhang(unsigned dimension) const {
    if (!plan_.flat && (dimension != 0 || plan_.groups == 1)) return false;
    const std::uint64_t size = facts_.global_size[dimension];
    if (span(dimension) == 0) return size != 1;
    return span(dimension) != 1 && (size == 0 || size % span(dimension) != 0);
  }

  /// Whether the work-item exists. If a thread's neighbours fill the range exactly, the first one
  /// answers for all.
  Value* is_inside(unsigned dimension) {
    const std::uint64_t size = facts_.global_size[dimension];
    const std::uint32_t items = plan_.items[dimension];
    if (plan_.flat && are_adjacent(dimension) && size != 0 && size % items == 0) {
      return builder_.CreateICmpULT(thread_from(block(dimension), dimension), id(size / items));
    }
    return builder_.CreateICmpULT(positions_[dimension].index, global_size(dimension));
  }

  void skip_items_outside_range() {
    SmallVector<Value*> tests;
    for (const unsigned dimension : {0, 1, 2}) {
      if (may_overhang(dimension)) tests.push_back(is_inside(dimension));
    }
    if (plan_.busy_lanes != 0) {
      tests.push_back(builder_.CreateICmpULT(lane(), id(plan_.busy_lanes)));
      tests.push_back(builder_.CreateICmpULT(positions_[0].local_id, positions_[0].local_size));
    }
    if (tests.empty()) return;
    // The test belongs to no line of the source.
    builder_.CreateCondBr(builder_.CreateAnd(tests), body_, exit_block())->setDebugLoc({});
    kernel_.getEntryBlock().back().eraseFromParent();
  }

  BasicBlock* exit_block() {
    for (BasicBlock& block : kernel_) {
      if (&block != body_ && isa<ReturnInst>(block.front())) return &block;
    }
    BasicBlock* exit = BasicBlock::Create(kernel_.getContext(), "exit", &kernel_);
    IRBuilder<>(exit).CreateRetVoid();
    return exit;
  }

  bool jam_items() {
    const auto variance = find_item_variance(
        kernel_, [&](const Instruction& instruction) { return &instruction == item_; },
        &kernel_.getEntryBlock());
    if (variance) jam(kernel_, *cast<Instruction>(item_), plan_.items_per_thread(), *variance);
    return variance.has_value();
  }

  Function& kernel_;
  const Plan& plan_;
  const LaunchFacts& facts_;
  const Hardware& hardware_;
  BasicBlock* body_;
  IRBuilder<> builder_;
  IntegerType* id_type_;
  Value* item_;
  std::array<Position, 3> positions_;
};

}  // namespace

bool map_work_items(Function& kernel, const Plan& plan, const LaunchFacts& facts,
                    const Hardware& hardware) {
  return Mapper(kernel, plan, facts, hardware).run();
}

Error mapped(const Function& function) {
  return forbid(function, "a question about the launch", [](const Instruction& call) {
    const std::optional<Primitive> query = primitive_of(&call);
    return query && (query <= Primitive::work_dim || query == Primitive::printf_buffer ||
                     query == Primitive::program_variables);
  });
}

}  // namespace weft::gpu
