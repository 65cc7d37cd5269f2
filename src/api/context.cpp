// The entry points of contexts.
#include "runtime/context.hpp"

#include "api/guard.hpp"
#include "api/properties.hpp"
#include "api/query.hpp"
#include "api/selection.hpp"

namespace weft {
namespace {

using Notify = void (*)(const char* message, const void* details, size_t size, void* user_data);

std::vector<cl_context_properties> checked_properties(const cl_context_properties* list) {
  const PropertyList<cl_context_properties> properties(
      list, {CL_CONTEXT_PLATFORM, CL_CONTEXT_INTEROP_USER_SYNC}, CL_INVALID_PROPERTY);
  if (const auto platform = properties.find(CL_CONTEXT_PLATFORM)) {
    unwrap(reinterpret_cast<cl_platform_id>(*platform));
  }
  const cl_context_properties sync = properties.find(CL_CONTEXT_INTEROP_USER_SYNC).value_or(0);
  require(sync == CL_FALSE || sync == CL_TRUE, CL_INVALID_PROPERTY,
          "CL_CONTEXT_INTEROP_USER_SYNC takes a cl_bool");
  return properties.words();
}

Context::Listener listener_for(Notify notify, void* user_data) {
  if (notify == nullptr) {
    require(user_data == nullptr, CL_INVALID_VALUE, "user data is given without a callback");
    return nullptr;
  }
  return [=](const char* message) { notify(message, nullptr, 0, user_data); };
}

constexpr Query<Context> context_queries[] = {
    row<cl_uint, &Context::api_references>(CL_CONTEXT_REFERENCE_COUNT),
    row<cl_uint, [](const Context& context) { return context.devices().size(); }>(
        CL_CONTEXT_NUM_DEVICES),
    row<cl_device_id[], &Context::devices>(CL_CONTEXT_DEVICES),
    row<cl_context_properties[], &Context::properties>(CL_CONTEXT_PROPERTIES),
};

}  // namespace
}  // namespace weft

using namespace weft;

cl_context clCreateContext(const cl_context_properties* list, cl_uint count,
                           const cl_device_id* handles, Notify notify, void* user_data,
                           cl_int* error) {
  return guard(nullptr, error, [&] {
    const auto properties = checked_properties(list);
    const auto listener = listener_for(notify, user_data);
    require(count > 0, CL_INVALID_VALUE, "a context needs a device");
    const auto devices = unwrap_list(count, handles, CL_INVALID_VALUE);
    return publish<cl_context>(make<Context>(devices, properties, listener));
  });
}

cl_context clCreateContextFromType(const cl_context_properties* list, cl_device_type type,
                                   Notify notify, void* user_data, cl_int* error) {
  return guard(nullptr, error, [&] {
    const auto properties = checked_properties(list);
    const auto listener = listener_for(notify, user_data);
    return publish<cl_context>(make<Context>(devices_of_type(type), properties, listener));
  });
}

cl_int clRetainContext(cl_context handle) { return guard_retain(handle); }

cl_int clReleaseContext(cl_context handle) { return guard_release(handle); }

cl_int clGetContextInfo(cl_context handle, cl_context_info name, size_t size, void* value,
                        size_t* size_ret) {
  return guard(handle,
               [&] { answer(context_queries, unwrap(handle), name, {size, value, size_ret}); });
}

cl_int clSetContextDestructorCallback(cl_context handle, void (*notify)(cl_context, void*),
                                      void* user_data) {
  return guard(handle, [&] {
    Context& context = unwrap(handle);
    require(notify != nullptr, CL_INVALID_VALUE, "the callback is null");
    context.destructor_callbacks().add([=] { notify(handle, user_data); });
  });
}
