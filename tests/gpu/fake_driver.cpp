// A CUDA driver with no card. It moves memory, records what it is asked to run, and is as strict as
// the real one may be: the host cannot touch device memory, and work is done only once it is
// waited for.
//
// FAKE_CUDA_VERSION      the driver's version, or 0 for the toolkit's stub; 13000 if unset
// FAKE_CUDA_CARDS        each card's capability, with spaces between them; 90 if unset
// FAKE_CUDA_ATTRIBUTE_N  the value of the device attribute that has the number N
// FAKE_CUDA_FULL         if set, the card has no memory left for a context
// FAKE_CUDA_RECORD       a folder for ENTRY.N.ptx, and for `calls`, a list of launches and textures
//
// A kernel with "faulting" in its name faults, and one with "slow" in it takes a second. One with
// "held" in it fills the card until the int at its first argument is set, and sets that itself
// after five seconds. Meanwhile no memory is cleared, and the calls that wait for it on a real card
// wait here.
#include <algorithm>
#include <array>
#include <chrono>
#include <cstdlib>
#include <cstring>
#include <deque>
#include <fstream>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <sstream>
#include <string>
#include <thread>
#include <vector>

#include "contract/gpu_launch.hpp"
#include "fake_driver.hpp"

namespace weft::cuda {

using Clock = std::chrono::steady_clock;

struct DriverContext {
  bool has_faulted = false;
};

struct DriverStream {
  std::deque<std::function<bool()>> work;  ///< Each returns whether it is done.
};

struct DriverEvent {
  DriverStream* stream = nullptr;
  std::shared_ptr<Clock::time_point> time;  ///< Zero until it is reached.
};

struct DriverModule {
  std::string ptx;
  DriverFunction function;
};

struct DriverKernel {
  DriverModule* module = nullptr;
  std::string name;
};

struct DriverLibrary {
  DriverModule module;
  DriverKernel kernel;
};

namespace {

constexpr std::size_t memory_bytes = std::size_t{512} << 20;

/// The work that a stream can hold. A call that finds it full waits.
constexpr std::size_t stream_capacity = 1024;

/// Set in device addresses, which makes them invalid on the host.
constexpr Address device_bit = Address{1} << 54;

struct State {
  std::mutex mutex;
  std::map<Address, std::size_t> blocks;
  std::size_t device_bytes = 0;
  unsigned modules = 0;
  volatile int* hold = nullptr;
  Clock::time_point hold_ends;
};

State& state = *new State;
thread_local std::array<ContextHandle, 8> contexts;
thread_local std::size_t depth = 0;

std::string variable(const char* name, const char* fallback) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : fallback;
}

std::vector<int> cards() {
  std::istringstream text(variable("FAKE_CUDA_CARDS", "90"));
  std::vector<int> capabilities;
  for (int capability = 0; text >> capability;) capabilities.push_back(capability);
  return capabilities;
}

char* on_host(Address address) {
  return reinterpret_cast<char*>(address & ~device_bit);  // NOLINT(performance-no-int-to-ptr)
}

template <class Value>
Result give(auto* result, Value value) {
  *result = value;
  return Result::success;
}

/// Runs a call that needs a current context which has not faulted.
Result in_context(const std::function<Result()>& call) {
  const std::scoped_lock lock(state.mutex);
  if (depth == 0) return Result::invalid_context;
  return contexts[depth - 1]->has_faulted ? Result::illegal_address : call();
}

bool is_held() {
  if (state.hold != nullptr && Clock::now() > state.hold_ends) *state.hold = 1;
  if (state.hold != nullptr && *state.hold != 0) state.hold = nullptr;
  return state.hold != nullptr;
}

/// Other threads may use the driver meanwhile.
void pause() {
  state.mutex.unlock();
  std::this_thread::sleep_for(std::chrono::milliseconds(1));
  state.mutex.lock();
}

/// As in_context, for a call that first waits for the card's kernels.
Result when_idle(const std::function<Result()>& call) {
  return in_context([&] {
    while (is_held()) pause();
    return call();
  });
}

/// Does one piece of work, so that a caller who does not wait long enough finds it unfinished.
Result make_progress(StreamHandle stream) {
  if (stream->work.front()()) stream->work.pop_front();
  return Result::not_ready;
}

Result enqueue_attempts(StreamHandle stream, std::function<bool()> attempt) {
  while (stream->work.size() >= stream_capacity) {
    make_progress(stream);
    if (is_held()) pause();
  }
  stream->work.push_back(std::move(attempt));
  return Result::success;
}

Result enqueue(StreamHandle stream, const std::function<void()>& work) {
  return enqueue_attempts(stream, [work] { return work(), true; });
}

bool is_allocated(Address address, std::size_t bytes) {
  auto block = state.blocks.upper_bound(address);
  if (block == state.blocks.begin()) return false;
  --block;
  return address + bytes <= block->first + block->second;
}

Result allocate(Address* address, std::size_t bytes, Address tag) {
  if (tag != 0 && state.device_bytes + bytes > memory_bytes) return Result::out_of_memory;
  void* block = std::aligned_alloc(512, (bytes + 511) / 512 * 512);
  std::memset(block, 0xA5, std::min<std::size_t>(bytes, 1 << 20));
  state.device_bytes += tag != 0 ? bytes : 0;
  *address = reinterpret_cast<Address>(block) | tag;
  state.blocks[*address] = bytes;
  return Result::success;
}

Result release(Address address) {
  if (!state.blocks.contains(address)) return Result::invalid_value;
  state.device_bytes -= (address & device_bit) != 0 ? state.blocks[address] : 0;
  state.blocks.erase(address);
  std::free(on_host(address));
  return Result::success;
}

Result copy(Address to, Address from, std::size_t bytes, StreamHandle stream) {
  if (!is_allocated(to, bytes)) return Result::invalid_value;
  if (is_allocated(from, bytes)) {
    return enqueue(stream, [=] { std::memcpy(on_host(to), on_host(from), bytes); });
  }
  if ((from & device_bit) != 0) return Result::invalid_value;
  return enqueue(stream, [to, staged = std::string(on_host(from), bytes)] {
    staged.copy(on_host(to), staged.size());
  });
}

template <class Value>
Result fill(Address to, Value value, std::size_t count, StreamHandle stream) {
  if (!is_allocated(to, count * sizeof value) || to % sizeof value != 0) {
    return Result::invalid_value;
  }
  return enqueue_attempts(stream, [=] {
    if (is_held()) return false;
    std::fill_n(reinterpret_cast<Value*>(on_host(to)), count, value);
    return true;
  });
}

/// The assembler takes a parameter that points to shared memory, but the driver does not.
bool is_refused(const char* ptx) { return std::strstr(ptx, ".ptr .shared") != nullptr; }

std::size_t count_parameters(const std::string& ptx) {
  const std::size_t start = ptx.find(".entry");
  const std::string list = ptx.substr(start, ptx.find(')', start) - start);
  return std::ranges::count(list, ',') + 1;
}

int attribute(DeviceAttribute which, int device) {
  const std::string name = "FAKE_CUDA_ATTRIBUTE_" + std::to_string(static_cast<int>(which));
  if (const char* value = std::getenv(name.c_str())) return std::atoi(value);

  using enum DeviceAttribute;
  switch (which) {
    case capability_major: return cards().at(device) / 10;
    case capability_minor: return cards().at(device) % 10;
    case shared_memory_on_request: return 96 << 10;
    case registers_per_block: return 65536;
    case threads_per_multiprocessor: return 2048;
    case multiprocessors: return 80;
    case pci_bus: return device + 1;
    case compute_mode: return 0;
    default: return 1;
  }
}

void run(const std::string& kernel, void** parameters, StreamHandle stream) {
  if (kernel.find("faulting") != std::string::npos) {
    enqueue(stream, [context = contexts[depth - 1]] { context->has_faulted = true; });
  } else if (kernel.find("slow") != std::string::npos) {
    const auto end = Clock::now() + std::chrono::seconds(1);
    enqueue_attempts(stream, [end] { return Clock::now() > end; });
  } else if (kernel.find("held") != std::string::npos) {
    state.hold = *static_cast<int**>(parameters[0]);
    state.hold_ends = Clock::now() + std::chrono::seconds(5);
    enqueue_attempts(stream, [] { return !is_held(); });
  } else {
    enqueue(stream, [] {});
  }
}

}  // namespace

std::ofstream record(const std::string& file) {
  const std::string folder = variable("FAKE_CUDA_RECORD", "");
  return folder.empty() ? std::ofstream() : std::ofstream(folder + "/" + file, std::ios::app);
}

// NOLINTBEGIN(readability-identifier-naming): the names are NVIDIA's.
extern "C" {

Result cuInit(unsigned) { return cards().empty() ? Result::no_device : Result::success; }
Result cuDriverGetVersion(int* version) {
  *version = std::stoi(variable("FAKE_CUDA_VERSION", "13000"));
  return *version == 0 ? Result::stub_library : Result::success;
}
Result cuGetErrorString(Result result, const char** text) {
  if (result == Result::illegal_address) return give(text, "illegal memory access");
  return result == Result::out_of_memory ? give(text, "out of memory") : Result::invalid_value;
}

Result cuDeviceGetCount(int* count) { return give(count, static_cast<int>(cards().size())); }
Result cuDeviceGet(int* device, int ordinal) { return give(device, ordinal); }
Result cuDeviceGetName(char* name, int size, int device) {
  return give(name + ("Fake card " + std::to_string(device)).copy(name, size - 1), '\0');
}
Result cuDeviceGetUuid_v2(void* uuid, int device) {
  std::memset(uuid, device + 1, 16);
  return Result::success;
}
Result cuDeviceTotalMem_v2(std::size_t* bytes, int) { return give(bytes, memory_bytes); }
Result cuDeviceGetAttribute(int* value, DeviceAttribute which, int device) {
  return give(value, attribute(which, device));
}

Result cuCtxCreate_v2(ContextHandle* context, unsigned, int) {
  if (std::getenv("FAKE_CUDA_FULL") != nullptr) return Result::out_of_memory;
  return cuCtxPushCurrent_v2(*context = new DriverContext);
}
Result cuCtxPushCurrent_v2(ContextHandle context) { return give(&contexts.at(depth++), context); }
Result cuCtxPopCurrent_v2(ContextHandle* popped) { return give(popped, contexts.at(--depth)); }
Result cuCtxGetCurrent(ContextHandle* context) {
  return give(context, depth == 0 ? nullptr : contexts[depth - 1]);
}

Result cuMemGetInfo_v2(std::size_t* free, std::size_t* total) {
  *total = memory_bytes;
  return in_context([&] { return give(free, memory_bytes - state.device_bytes); });
}
Result cuMemAlloc_v2(Address* address, std::size_t bytes) {
  return in_context([&] { return allocate(address, bytes, device_bit); });
}
Result cuMemHostAlloc(Address* address, std::size_t bytes, unsigned) {
  return in_context([&] { return allocate(address, bytes, 0); });
}
Result cuMemAllocManaged(Address* address, std::size_t bytes, unsigned flags) {
  if (attribute(DeviceAttribute::concurrent_managed_access, 0) == 0) return Result::not_supported;
  return cuMemHostAlloc(address, bytes, flags);
}
Result cuMemFree_v2(Address address) {
  return when_idle([&] { return release(address); });
}
Result cuMemFreeHost(Address address) { return cuMemFree_v2(address); }

Result cuMemcpyAsync(Address to, Address from, std::size_t bytes, StreamHandle stream) {
  return in_context([&] { return copy(to, from, bytes, stream); });
}
Result cuMemcpy2DAsync_v2(const Copy2D* rows, StreamHandle stream) {
  if (rows->width > std::min(rows->to.pitch, rows->from.pitch)) return Result::invalid_value;
  const bool is_within_card = (rows->to.address & rows->from.address & device_bit) != 0;
  if (is_within_card && (rows->to.pitch | rows->from.pitch) % 512 != 0)
    return Result::invalid_value;
  Result result = Result::success;
  for (std::size_t row = 0; row < rows->height && result == Result::success; ++row) {
    result = cuMemcpyAsync(rows->to.address + row * rows->to.pitch,
                           rows->from.address + row * rows->from.pitch, rows->width, stream);
  }
  return result;
}
Result cuMemsetD8Async(Address to, unsigned char value, std::size_t count, StreamHandle stream) {
  return in_context([&] { return fill(to, value, count, stream); });
}
Result cuMemsetD32Async(Address to, unsigned value, std::size_t count, StreamHandle stream) {
  return in_context([&] { return fill(to, value, count, stream); });
}

Result cuStreamCreateWithPriority(StreamHandle* stream, unsigned, int) {
  return in_context([&] { return give(stream, new DriverStream); });
}
/// Its work and its events outlive a stream, so it is not freed.
Result cuStreamDestroy_v2(StreamHandle) { return Result::success; }
Result cuStreamQuery(StreamHandle stream) {
  return in_context([&] { return stream->work.empty() ? Result::success : make_progress(stream); });
}
Result cuStreamWaitEvent(StreamHandle stream, EventHandle event, unsigned) {
  return in_context([&] {
    return enqueue_attempts(stream, [awaited = *event] {
      const bool is_reached = *awaited.time != Clock::time_point{};
      if (!is_reached) make_progress(awaited.stream);
      return is_reached;
    });
  });
}

Result cuEventCreate(EventHandle* event, unsigned) {
  return in_context([&] { return give(event, new DriverEvent); });
}
Result cuEventRecord(EventHandle event, StreamHandle stream) {
  return in_context([&] {
    *event = {stream, std::make_shared<Clock::time_point>()};
    return enqueue(stream, [time = event->time] { *time = Clock::now(); });
  });
}
Result cuEventQuery(EventHandle event) {
  return in_context([&] {
    return *event->time == Clock::time_point{} ? make_progress(event->stream) : Result::success;
  });
}
Result cuEventElapsedTime(float* milliseconds, EventHandle first, EventHandle second) {
  return in_context([&] {
    if (std::min(*first->time, *second->time) == Clock::time_point{}) return Result::not_ready;
    return give(milliseconds,
                std::chrono::duration<float, std::milli>(*second->time - *first->time).count());
  });
}

Result cuModuleLoadDataEx(ModuleHandle* module, const void* ptx, unsigned, JitOption*, void**) {
  if (is_refused(static_cast<const char*>(ptx))) return Result::invalid_ptx;
  return when_idle([&] { return give(module, new DriverModule{static_cast<const char*>(ptx)}); });
}
Result cuModuleUnload(ModuleHandle module) {
  return when_idle([&] {
    delete module;
    return Result::success;
  });
}
Result cuModuleGetFunction(FunctionHandle* function, ModuleHandle module, const char* name) {
  return in_context([&] {
    if (module->ptx.find(std::string(".entry ") + name) == std::string::npos) {
      return Result::invalid_value;
    }
    record(name + ("." + std::to_string(state.modules++)) + ".ptx") << module->ptx;
    module->function = {name, count_parameters(module->ptx),
                        module->ptx.find("griddepcontrol.wait") != std::string::npos};
    return give(function, &module->function);
  });
}
// A library is a module that waits for the card only once its function is asked for.
Result cuLibraryLoadData(LibraryHandle* library, const void* ptx, JitOption*, void**, unsigned,
                         void*, void**, unsigned) {
  return give(library, new DriverLibrary{{static_cast<const char*>(ptx)}});
}
Result cuLibraryUnload(LibraryHandle library) {
  return when_idle([&] {
    delete library;
    return Result::success;
  });
}
Result cuLibraryGetKernel(KernelHandle* kernel, LibraryHandle library, const char* name) {
  if (is_refused(library->module.ptx.c_str())) return Result::invalid_ptx;
  library->kernel = {&library->module, name};
  return give(kernel, &library->kernel);
}
Result cuKernelGetFunction(FunctionHandle* function, KernelHandle kernel) {
  when_idle([] { return Result::success; });
  return cuModuleGetFunction(function, kernel->module, kernel->name.c_str());
}

Result cuFuncGetAttribute(int* value, FunctionAttribute, FunctionHandle) { return give(value, 0); }
Result cuFuncSetAttribute(FunctionHandle, FunctionAttribute, int) { return Result::success; }
Result cuOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, FunctionHandle, int, std::size_t) {
  return give(blocks, 1);
}

Result cuLaunchKernelEx(const LaunchConfig* config, FunctionHandle function, void** parameters,
                        void**) {
  return in_context([&] {
    const auto [columns, rows, slices] = config->blocks;
    const auto [width, height, layers] = config->threads;
    // A kernel that starts early and does not wait would race with the one before it.
    if (config->attribute_count != 0 && !function->waits) return Result::invalid_value;
    const unsigned threads = width * height * layers;
    if (threads == 0 || threads > 1024 || layers > 64 || std::max(rows, slices) > 65535) {
      return Result::invalid_value;
    }
    const auto& first = static_cast<GpuLaunch*>(parameters[function->parameters - 1])->first_block;
    std::ofstream calls = record("calls");
    calls << "launch";
    for (const std::uint64_t number :
         std::initializer_list<std::uint64_t>{first[0], first[1], first[2], columns, rows, slices,
                                              width, height, layers, config->shared_bytes}) {
      calls << ' ' << number;
    }
    calls << '\n';
    run(function->name, parameters, config->stream);
    return Result::success;
  });
}

Result cuTexObjectCreate(TextureHandle* texture, const PitchedResource* image, const Sampling*,
                         const void*) {
  return in_context([&] {
    if (image->address % 512 != 0 || image->pitch % 32 != 0) return Result::invalid_value;
    record("calls") << "texture " << image->width << ' ' << image->height << '\n';
    return give(texture, 1);
  });
}
Result cuTexObjectDestroy(TextureHandle) { return Result::success; }

}  // extern "C"
// NOLINTEND(readability-identifier-naming)

}  // namespace weft::cuda
