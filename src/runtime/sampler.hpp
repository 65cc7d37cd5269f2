// A sampler object.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "runtime/context.hpp"

namespace weft {

struct SamplerState {
  cl_bool normalized = CL_TRUE;
  cl_addressing_mode addressing = CL_ADDRESS_CLAMP;
  cl_filter_mode filter = CL_FILTER_NEAREST;

  /// As OpenCL C's CLK_ constants spell it. They count the modes in the API's order.
  std::uint32_t encoded() const {
    return normalized | (addressing - CL_ADDRESS_NONE) << 1 | (filter - CL_FILTER_NEAREST + 1) << 4;
  }
};

class Sampler final : public Object {
 public:
  static constexpr ObjectKind kind = ObjectKind::sampler;

  Sampler(Context& context, SamplerState state, std::vector<cl_sampler_properties> properties)
      : context_(context), state_(state), properties_(std::move(properties)) {}

  const Context* owner() const override { return context_.get(); }

  const SamplerState& state() const { return state_; }
  std::span<const cl_sampler_properties> properties() const { return properties_; }

 private:
  Ref<Context> context_;
  SamplerState state_;
  std::vector<cl_sampler_properties> properties_;
};

}  // namespace weft
