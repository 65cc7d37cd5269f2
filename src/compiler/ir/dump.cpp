// Writes the files of WEFT_DUMP.
#include "compiler/ir/dump.hpp"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/Process.h>
#include <llvm/Support/raw_ostream.h>

#include "support/settings.hpp"

namespace weft {

void dump_stage(const llvm::Module& module, const llvm::Twine& stage) {
  const llvm::StringRef folder = setting(Setting::dump);
  if (folder.empty()) {
    return;
  }
  if (folder == "-") {
    llvm::errs() << "; ---- " << stage << " ----\n" << module;
    return;
  }
  static unsigned count = 0;
  const std::string path = llvm::formatv("{0}/{1}-{2,0+4}-{3}.ll", folder,
                                         llvm::sys::Process::getProcessId(), count++, stage.str());
  std::error_code error = llvm::sys::fs::create_directories(folder);
  llvm::raw_fd_ostream file(path, error);
  if (error) {
    llvm::errs() << "weft: cannot write " << path << ": " << error.message() << '\n';
    return;
  }
  file << module;
}

}  // namespace weft
