// Makes a shared object with lld, in this process and without a file on disk.
#pragma once

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Error.h>

#include <string>

namespace weft::cpu {

/// The result depends on the C libraries that define what code generation chose to call, such as
/// memcpy or fmaf. Any other undefined symbol is an error.
llvm::Expected<std::string> link_shared_object(llvm::StringRef object);

}  // namespace weft::cpu
