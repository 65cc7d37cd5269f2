#include "devices/cpu/workspace.hpp"

#include <pthread.h>
#include <sys/mman.h>
#include <ucontext.h>

#include <new>
#include <utility>

#include "support/arithmetic.hpp"

namespace weft::cpu {
namespace {

/// A kernel's frame may reach 256 KiB. The rest is for what it calls, and for signal handlers.
constexpr std::size_t kernel_stack_bytes = 512 << 10;
constexpr std::size_t spare_stack_bytes = 2 << 20;

/// The largest page of any supported system. CpuEntry promises one around each arena.
constexpr std::size_t margin = 64 << 10;

/// A thread_local's destructor would run at exit(), before host destructors that still launch.
pthread_key_t workspace_key() {
  static const pthread_key_t key = [] {
    pthread_key_t made{};
    pthread_key_create(&made, [](void* workspace) { delete static_cast<Workspace*>(workspace); });
    return made;
  }();
  return key;
}

template <class Function>
void call_on_stack(const Pages& stack, Function function) {
  // makecontext can pass only ints.
  static thread_local Function* pending;
  pending = &function;

  ucontext_t caller;
  ucontext_t callee;
  getcontext(&callee);
  callee.uc_stack.ss_sp = stack.data();
  callee.uc_stack.ss_size = stack.size();
  callee.uc_link = &caller;
  makecontext(&callee, [] { (*pending)(); }, 0);
  swapcontext(&caller, &callee);
}

}  // namespace

Workspace::Workspace() {
  pthread_attr_t attributes;
  if (pthread_getattr_np(pthread_self(), &attributes) == 0) {
    void* bottom = nullptr;
    pthread_attr_getstack(&attributes, &bottom, &stack_size_);
    stack_bottom_ = reinterpret_cast<std::uintptr_t>(bottom);
    pthread_attr_destroy(&attributes);
  }
}

Workspace* Workspace::prepare(std::uint64_t local_bytes, std::uint64_t scratch_bytes) noexcept {
  auto* workspace = static_cast<Workspace*>(pthread_getspecific(workspace_key()));
  if (!workspace) {
    workspace = new (std::nothrow) Workspace;
    pthread_setspecific(workspace_key(), workspace);
  }
  return workspace && workspace->reserve(local_bytes, scratch_bytes) ? workspace : nullptr;
}

bool Workspace::reserve(std::uint64_t local_bytes, std::uint64_t scratch_bytes) {
  const std::size_t scratch_offset = margin + round_up(local_bytes, max_alignment) + margin;
  const std::size_t needed = scratch_offset + scratch_bytes + margin;
  if (arena_.size() < needed) {
    Pages larger(round_up(needed, 1 << 20));
    if (larger.empty()) {
      return false;
    }
    arena_ = std::move(larger);
  }
  local_ = arena_.data() + margin;
  scratch_ = arena_.data() + scratch_offset;

  uses_spare_stack_ = !stack_is_deep_enough();
  if (uses_spare_stack_ && spare_stack_.empty()) {
    spare_stack_ = Pages(spare_stack_bytes);
    return !spare_stack_.empty() && mprotect(spare_stack_.data(), margin, PROT_NONE) == 0;
  }
  return true;
}

bool Workspace::stack_is_deep_enough() const {
  // A coroutine's frame lies outside the thread's stack, and then nothing is known of its room.
  const auto room = reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0)) - stack_bottom_;
  return room >= kernel_stack_bytes && room <= stack_size_;
}

void Workspace::call(CpuEntry entry, const LaunchBlock& launch, const std::byte* arguments,
                     const Box& box) {
  const auto run = [&] { entry(&launch, arguments, &box, local_, scratch_); };
  if (uses_spare_stack_) [[unlikely]] {
    call_on_stack(spare_stack_, run);
  } else {
    run();
  }
}

}  // namespace weft::cpu
