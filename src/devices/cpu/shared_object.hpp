// Loads compiled code with the system's dynamic loader, where debuggers and unwinders look for it.
#pragma once

#include <string>
#include <string_view>

namespace weft::cpu {

/// Code is loaded from memory, so it needs no folder that is writable or executable, and nothing
/// that happens to the disk can harm it. No descriptor stays open.
///
/// Code that was built with -g is loaded from a file in the cache if there is one, since perf, and
/// a debugger that attaches later, must be able to open it by name.
class SharedObject {
 public:
  /// Throws Error if the system will not load `image`.
  explicit SharedObject(std::string_view image);
  ~SharedObject();

  SharedObject(const SharedObject&) = delete;
  SharedObject& operator=(const SharedObject&) = delete;

  /// Throws Error if there is none of that name.
  void* symbol(const std::string& name) const;

 private:
  void* handle_;
};

}  // namespace weft::cpu
