// Finds the text of a line in the source that a module's line tables embed.
#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/DebugLoc.h>
#include <llvm/IR/Function.h>

#include <vector>

#include "contract/source_place.hpp"

namespace weft {

class SourceLines {
 public:
  /// Empty if there is no location.
  SourcePlace place_of(const llvm::DebugLoc& location);

  /// The lines of `function`, and of each function that was inlined into it.
  std::vector<SourcePlace> listing_of(const llvm::Function& function);

 private:
  llvm::ArrayRef<llvm::StringRef> lines_of(const llvm::DIFile& file);

  llvm::DenseMap<const llvm::MDNode*, llvm::SmallVector<llvm::StringRef, 0>> lines_by_file_;
};

}  // namespace weft
