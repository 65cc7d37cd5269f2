// Gives images, samplers and events types that a target can hold.
#pragma once

#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/ValueMapper.h>

namespace weft {

/// An image becomes a private pointer to its ImageDescriptor, a sampler i32, and an event i64.
class OpaqueTypeReplacer final : public llvm::ValueMapTypeRemapper {
 public:
  llvm::Type* remapType(llvm::Type* type) override;

  llvm::FunctionType* type_for(const llvm::Function& function) {
    return llvm::cast<llvm::FunctionType>(remapType(function.getFunctionType()));
  }

 private:
  llvm::DenseMap<llvm::Type*, llvm::Type*> replacements_;
};

/// Ensures: no target extension type is left. A kernel takes its images as byval pointers.
/// Keeps:   the names of functions, though those whose type changes are new objects.
void replace_opaque_types(llvm::Module& module);

}  // namespace weft
