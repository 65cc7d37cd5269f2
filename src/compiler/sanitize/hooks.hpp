// Emits a kernel's calls of the library's checker, and keeps the table of their sites.
#pragma once

#include <llvm/IR/IRBuilder.h>

#include <map>

#include "compiler/ir/source_lines.hpp"
#include "contract/checks.hpp"

namespace weft {

/// A site is at its builder's debug location.
class Hooks {
 public:
  Hooks(llvm::Function& kernel, CheckTables& tables);

  CheckTables& tables() { return tables_; }

  /// Returns the hook's answer as an i1.
  llvm::Value* call_access(llvm::IRBuilderBase& builder, CheckedSite site, llvm::Value* object,
                           llvm::Value* offset, llvm::Value* detail);
  void call_event(llvm::IRBuilderBase& builder, CheckedSite site);

  /// The member of an object's ObjectExtent that is at `member_offset`.
  llvm::Value* load_extent(llvm::IRBuilderBase& builder, llvm::Value* object, size_t member_offset);

 private:
  llvm::Value* call(llvm::IRBuilderBase& builder, size_t hook_offset, CheckedSite site,
                    llvm::ArrayRef<llvm::Value*> own);
  llvm::Value* load_member(llvm::IRBuilderBase& builder, llvm::Type* type, size_t offset);

  CheckTables& tables_;
  SourceLines lines_;
  std::map<SourcePlace, std::uint32_t> place_indices_;
  llvm::Value* group_;
  llvm::Value* item_;
};

}  // namespace weft
