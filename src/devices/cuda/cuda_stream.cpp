#include "devices/cuda/cuda_stream.hpp"

#include "devices/cuda/kernel.hpp"
#include "devices/cuda/waiting.hpp"

namespace weft::cuda {
namespace {

bool is_on_host(const Place& place) {
  return place.kind == MemoryKind::host || place.kind == MemoryKind::pageable;
}

class CudaStream final : public Stream {
 public:
  explicit CudaStream(Card& card) : card_(card) {
    const Context::Scope scope(card_.context);
    check(driver().create_stream(&handle_, stream_is_independent), "make a stream");
  }

  ~CudaStream() override {
    const Context::Scope scope(card_.context);
    driver().destroy_stream(handle_);
  }

  void copy(const Place& to, const Place& from, const Extent& extent) override {
    const Context::Scope scope(card_.context);
    const Transfer transfer{to, from, extent};
    if (is_on_host(to) && is_on_host(from)) {
      wait_for(handle_);
      copy_on_host(transfer);
    } else if (from.kind == MemoryKind::pageable) {
      card_.staging.upload(transfer, handle_);
    } else if (to.kind == MemoryKind::pageable) {
      card_.staging.download(transfer, handle_);
    } else {
      copy_on_device(transfer, handle_);
    }
  }

  void fill(const Place& to, std::span<const std::byte> pattern, const Extent& extent) override {
    const Context::Scope scope(card_.context);
    if (is_on_host(to)) {
      wait_for(handle_);
      fill_on_host(to, pattern, extent);
    } else {
      fill_on_device(to, pattern, extent, handle_);
    }
  }

  void launch(const LoadedKernel& kernel, const LaunchBlock& block,
              std::span<const std::byte> arguments) override {
    const Context::Scope scope(card_.context);
    static_cast<const Kernel&>(kernel).launch(block, arguments, handle_, parameters_);
  }

  std::uint64_t textures(const ImageDescriptor& image, Allocation& storage) override {
    const Context::Scope scope(card_.context);
    return card_.memory.textures(image, storage);
  }

  std::unique_ptr<Fence> fence(bool timed) override {
    const Context::Scope scope(card_.context);
    return card_.fences.record(handle_, timed);
  }

  void finish() override {
    const Context::Scope scope(card_.context);
    wait_for(handle_);
  }

 private:
  Card& card_;
  StreamHandle handle_ = nullptr;
  std::vector<void*> parameters_;
};

}  // namespace

std::unique_ptr<Stream> create_stream(Card& card) { return std::make_unique<CudaStream>(card); }

}  // namespace weft::cuda
