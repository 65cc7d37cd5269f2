#include "compiler/lower/check_program.hpp"

#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

#include "compiler/lower/builtin_linker.hpp"
#include "compiler/lower/inline_calls.hpp"
#include "compiler/lower/target_queries.hpp"

namespace weft {
namespace {

using namespace llvm;

/// The name that the source gives it. Clang puts the body of a kernel in a twin with a prefix.
std::string quoted_name(const GlobalValue& value) {
  StringRef name = value.getName();
  name.consume_front("__clang_ocl_kern_imp_");
  return "'" + demangle(name) + "'";
}

Error refusal(const Instruction* where, const Twine& why) {
  std::string place;
  if (const DILocation* location = where ? where->getDebugLoc().get() : nullptr) {
    place = (location->getFilename() + ":" + Twine(location->getLine()) + ": ").str();
  }
  return createStringError(place + "error: " + why);
}

/// What a function needs once everything is inlined into it.
struct Cost {
  std::uint64_t instructions = 0;
  std::uint64_t private_bytes = 0;
  bool is_complete = false;  ///< False while its callees are being visited.
};

/// Walks the call graph depth first. The path is a vector, as it may be too long for the stack.
class CallGraphCheck {
 public:
  Error check(const Function& kernel) {
    if (!costs_.contains(&kernel)) enter(kernel);
    while (!path_.empty()) {
      Step& step = path_.back();
      if (step.next == inst_end(step.function)) {
        leave();
      } else if (const auto* call = dyn_cast<CallBase>(&*step.next++)) {
        if (Error error = follow(*call)) return error;
      }
    }
    return check_limits(kernel);
  }

 private:
  struct Step {
    const Function* function;
    const_inst_iterator next;
  };

  void enter(const Function& function) {
    costs_[&function] = {};
    path_.push_back({&function, inst_begin(function)});
  }

  Error follow(const CallBase& call) {
    if (call.isInlineAsm()) return Error::success();
    const auto* callee = dyn_cast<Function>(call.getCalledOperand()->stripPointerCastsAndAliases());
    const Function& caller = *call.getFunction();
    if (!callee) return refusal(&call, quoted_name(caller) + " calls a function through a pointer");
    if (callee->getFunctionType() != call.getFunctionType()) {
      return refusal(&call, quoted_name(*callee) + " is called with another type than it has");
    }

    if (const auto known = costs_.find(callee); known != costs_.end()) {
      if (known->second.is_complete) return Error::success();
      return refusal(&call, "recursion is not allowed in OpenCL: " + cycle_through(*callee));
    }
    if (callee->isDeclaration() && !stays_undefined(*callee) &&
        !is_target_query(callee->getName()) && !is_builtin(*callee)) {
      return refusal(&call, "undefined function " + quoted_name(*callee) + ", called by " +
                                quoted_name(caller));
    }
    enter(*callee);
    return Error::success();
  }

  std::string cycle_through(const Function& first) const {
    std::string text;
    for (const Step& step : path_) {
      if (step.function == &first || !text.empty()) text += quoted_name(*step.function) + " calls ";
    }
    return text + quoted_name(first);
  }

  void leave() {
    const Function& function = *path_.pop_back_val().function;
    Cost total{.is_complete = true};
    std::uint64_t largest_callee_bytes = 0;
    for (const Instruction& instruction : instructions(function)) {
      Cost own{.instructions = 1};
      if (const auto* variable = dyn_cast<AllocaInst>(&instruction)) {
        const auto size = variable->getAllocationSize(function.getDataLayout());
        own.private_bytes = size ? size->getFixedValue() : max_private_bytes + 1;
      } else if (const auto* call = dyn_cast<CallBase>(&instruction)) {
        const Cost callee = costs_.lookup(call->getCalledOperand()->stripPointerCastsAndAliases());
        own.instructions = SaturatingAdd(own.instructions, callee.instructions);
        largest_callee_bytes = std::max(largest_callee_bytes, callee.private_bytes);
      }
      total.instructions = SaturatingAdd(total.instructions, own.instructions);
      total.private_bytes = SaturatingAdd(total.private_bytes, own.private_bytes);
    }
    total.private_bytes = SaturatingAdd(total.private_bytes, largest_callee_bytes);
    costs_[&function] = total;
  }

  Error check_limits(const Function& kernel) const {
    const Cost cost = costs_.lookup(&kernel);
    if (cost.instructions > max_inlined_instructions) {
      return refusal(nullptr, "kernel " + quoted_name(kernel) + " has more than the limit of " +
                                  Twine(max_inlined_instructions) +
                                  " instructions once its functions are inlined");
    }
    if (cost.private_bytes > max_private_bytes) {
      return refusal(nullptr, "kernel " + quoted_name(kernel) + " needs more than the limit of " +
                                  Twine(max_private_bytes >> 20) +
                                  " MiB of private memory for each work-item");
    }
    return Error::success();
  }

  DenseMap<const Value*, Cost> costs_;
  SmallVector<Step> path_;
};

}  // namespace

Error check_program(const Module& program) {
  for (const GlobalVariable& variable : program.globals()) {
    if (variable.isDeclaration() && variable.isConstantUsed()) {
      return refusal(nullptr, "undefined variable " + quoted_name(variable));
    }
  }
  CallGraphCheck calls;
  for (const Function& function : program) {
    if (function.getCallingConv() != CallingConv::SPIR_KERNEL || function.isDeclaration()) continue;
    if (Error error = calls.check(function)) return error;
  }
  return Error::success();
}

}  // namespace weft
