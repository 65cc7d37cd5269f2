// Keeps the host's floating-point mode out of kernels, and kernels' exception flags out of the
// host.
#pragma once

#include <cstdint>

namespace weft::cpu {

/// While one lives, its thread rounds to nearest, keeps denormals and traps on nothing.
class DefaultFloatMode {
 public:
  DefaultFloatMode(const DefaultFloatMode&) = delete;
  DefaultFloatMode& operator=(const DefaultFloatMode&) = delete;

#if defined(__x86_64__)
  DefaultFloatMode() { __builtin_ia32_ldmxcsr(all_masked | (saved_ & exception_flags)); }
  ~DefaultFloatMode() { __builtin_ia32_ldmxcsr(saved_); }

 private:
  static constexpr std::uint32_t all_masked = 0x1f80;
  static constexpr std::uint32_t exception_flags = 0x3f;

  std::uint32_t saved_ = __builtin_ia32_stmxcsr();
#else
  DefaultFloatMode() {
    asm volatile("mrs %0, fpcr" : "=r"(control_));
    asm volatile("mrs %0, fpsr" : "=r"(status_));
    asm volatile("msr fpcr, xzr" ::: "memory");
  }
  ~DefaultFloatMode() {
    asm volatile("msr fpcr, %0" ::"r"(control_) : "memory");
    asm volatile("msr fpsr, %0" ::"r"(status_));
  }

 private:
  std::uint64_t control_;
  std::uint64_t status_;
#endif
};

}  // namespace weft::cpu
