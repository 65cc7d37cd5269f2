// The entry points of samplers.
#include "runtime/sampler.hpp"

#include "api/guard.hpp"
#include "api/properties.hpp"
#include "api/query.hpp"

namespace weft {
namespace {

SamplerState checked_state(cl_ulong normalized, cl_ulong addressing, cl_ulong filter) {
  require(normalized == CL_FALSE || normalized == CL_TRUE, CL_INVALID_VALUE,
          "whether coordinates are normalized is a cl_bool");
  require(addressing >= CL_ADDRESS_NONE && addressing <= CL_ADDRESS_MIRRORED_REPEAT,
          CL_INVALID_VALUE, "there is no such addressing mode");
  require(filter == CL_FILTER_NEAREST || filter == CL_FILTER_LINEAR, CL_INVALID_VALUE,
          "there is no such filter mode");
  return {static_cast<cl_bool>(normalized), static_cast<cl_addressing_mode>(addressing),
          static_cast<cl_filter_mode>(filter)};
}

constexpr Query<Sampler> sampler_queries[] = {
    row<cl_uint, &Sampler::api_references>(CL_SAMPLER_REFERENCE_COUNT),
    row<cl_context, &Sampler::owner>(CL_SAMPLER_CONTEXT),
    row<cl_sampler_properties[], &Sampler::properties>(CL_SAMPLER_PROPERTIES),
};

constexpr Query<SamplerState> state_queries[] = {
    row<cl_bool, &SamplerState::normalized>(CL_SAMPLER_NORMALIZED_COORDS),
    row<cl_addressing_mode, &SamplerState::addressing>(CL_SAMPLER_ADDRESSING_MODE),
    row<cl_filter_mode, &SamplerState::filter>(CL_SAMPLER_FILTER_MODE),
};

}  // namespace
}  // namespace weft

using namespace weft;

cl_sampler clCreateSampler(cl_context handle, cl_bool normalized, cl_addressing_mode addressing,
                           cl_filter_mode filter, cl_int* error) {
  return guard(handle, error, [&] {
    Context& context = unwrap(handle);
    const SamplerState state = checked_state(normalized, addressing, filter);
    return publish<cl_sampler>(make<Sampler>(context, state, std::vector<cl_sampler_properties>()));
  });
}

cl_sampler clCreateSamplerWithProperties(cl_context handle, const cl_sampler_properties* list,
                                         cl_int* error) {
  return guard(handle, error, [&] {
    Context& context = unwrap(handle);
    const PropertyList<cl_sampler_properties> properties(
        list, {CL_SAMPLER_NORMALIZED_COORDS, CL_SAMPLER_ADDRESSING_MODE, CL_SAMPLER_FILTER_MODE},
        CL_INVALID_VALUE);
    const SamplerState usual;
    const SamplerState state =
        checked_state(properties.find(CL_SAMPLER_NORMALIZED_COORDS).value_or(usual.normalized),
                      properties.find(CL_SAMPLER_ADDRESSING_MODE).value_or(usual.addressing),
                      properties.find(CL_SAMPLER_FILTER_MODE).value_or(usual.filter));
    return publish<cl_sampler>(make<Sampler>(context, state, properties.words()));
  });
}

cl_int clRetainSampler(cl_sampler handle) { return guard_retain(handle); }

cl_int clReleaseSampler(cl_sampler handle) { return guard_release(handle); }

cl_int clGetSamplerInfo(cl_sampler handle, cl_sampler_info name, size_t size, void* value,
                        size_t* size_ret) {
  return guard(handle, [&] {
    const Sampler& sampler = unwrap(handle);
    const Reply reply{size, value, size_ret};
    if (!try_answer(state_queries, sampler.state(), name, reply)) {
      answer(sampler_queries, sampler, name, reply);
    }
  });
}
