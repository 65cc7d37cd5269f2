// The names by which the tools show kernels. SYCL names a kernel by a C++ type, often a vast one.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

namespace weft {

/// As the source spells it, if a C++ compiler has mangled it.
std::string demangled(std::string_view name);

/// The same, cut to about a line by leaving out namespaces, and then inner template arguments.
std::string short_name(std::string_view name);

/// Generators of kernels often give them all one name, so namesakes are shown with numbers, in the
/// order of their adding. A program is known by its Executable::identity.
class KernelTitles {
 public:
  void add(std::string_view name, std::uint64_t program);

  /// A kernel that was not added has no number.
  std::string of(std::string_view name, std::uint64_t program) const;

 private:
  std::map<std::pair<std::string, std::uint64_t>, std::size_t> numbers_;
  std::map<std::string, std::size_t> counts_;  ///< By short name.
};

}  // namespace weft
