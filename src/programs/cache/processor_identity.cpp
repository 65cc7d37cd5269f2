// Asks the processor, or on AArch64 the kernel.
#include "programs/cache/processor_identity.hpp"

#ifdef __x86_64__
#include <cpuid.h>
#else
#include <sys/auxv.h>
#endif

namespace weft {
namespace {

std::array<std::uint64_t, 4> identify() {
#ifdef __x86_64__
  unsigned model = 0;
  unsigned features = 0;
  unsigned newer_features = 0;
  unsigned newest_features = 0;
  unsigned unused = 0;
  __get_cpuid(1, &model, &unused, &features, &unused);
  __get_cpuid_count(7, 0, &unused, &newer_features, &newest_features, &unused);
  return {model, features, newer_features, newest_features};
#else
  return {getauxval(AT_HWCAP), getauxval(AT_HWCAP2)};
#endif
}

}  // namespace

const std::array<std::uint64_t, 4>& processor_identity() {
  static const std::array<std::uint64_t, 4> identity = identify();
  return identity;
}

}  // namespace weft
