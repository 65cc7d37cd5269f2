// The files that Clang sees: those in memory, over a view of the disk that records what is asked.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/Support/VirtualFileSystem.h>

#include <vector>

#include "contract/messages.hpp"

namespace weft {

struct BuiltinHeader {
  const char* path;
  llvm::StringRef text;
};

/// Included before every source, in this order. They are part of the executable, so that no
/// development package is needed at run time.
llvm::ArrayRef<BuiltinHeader> builtin_headers();

/// Adds to `dependencies` each path that is looked for on disk.
llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> source_files(llvm::StringRef source,
                                                             llvm::ArrayRef<EmbeddedHeader> headers,
                                                             std::vector<Dependency>& dependencies);

}  // namespace weft
