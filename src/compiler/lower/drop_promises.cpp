#include "compiler/lower/drop_promises.hpp"

#include <llvm/IR/AttributeMask.h>
#include <llvm/IR/IntrinsicInst.h>

#include "compiler/ir/instructions.hpp"

namespace weft {
namespace {

using namespace llvm;

constexpr StringLiteral fast_math_attributes[] = {"no-infs-fp-math", "no-nans-fp-math",
                                                  "no-signed-zeros-fp-math", "unsafe-fp-math"};

AttributeSet way_of_passing(LLVMContext& context, AttributeSet attributes) {
  AttrBuilder kept(context);
  for (const auto kind : {Attribute::ByVal, Attribute::SExt, Attribute::ZExt}) {
    if (attributes.hasAttribute(kind)) kept.addAttribute(attributes.getAttribute(kind));
  }
  if (attributes.getByValType()) kept.addAlignmentAttr(attributes.getAlignment());
  return AttributeSet::get(context, kept);
}

AttributeList ways_of_passing(LLVMContext& context, AttributeList attributes, unsigned count,
                              AttributeSet of_function) {
  SmallVector<AttributeSet> parameters;
  for (unsigned index = 0; index < count; ++index) {
    parameters.push_back(way_of_passing(context, attributes.getParamAttrs(index)));
  }
  return AttributeList::get(context, of_function, way_of_passing(context, attributes.getRetAttrs()),
                            parameters);
}

}  // namespace

void drop_promises(Function& function) {
  LLVMContext& context = function.getContext();
  AttributeMask dropped;
  for (const StringRef name : fast_math_attributes) dropped.addAttribute(name);
  for (const auto kind : {Attribute::OptimizeNone, Attribute::NoReturn, Attribute::Memory}) {
    dropped.addAttribute(kind);
  }
  const AttributeList attributes = function.getAttributes();
  function.setAttributes(
      ways_of_passing(context, attributes, function.arg_size(),
                      attributes.getFnAttrs().removeAttributes(context, dropped)));
  if (function.getCallingConv() != CallingConv::SPIR_KERNEL) {
    function.setCallingConv(CallingConv::C);
  }

  for (CallInst* call : all_of_kind<CallInst>(function)) {
    if (isa<IntrinsicInst>(call) || call->isInlineAsm()) continue;
    call->setAttributes(ways_of_passing(context, call->getAttributes(), call->arg_size(), {}));
    call->setCallingConv(CallingConv::C);
  }
}

}  // namespace weft
