// The platform's entry points.
#include <algorithm>

#include "api/guard.hpp"
#include "api/identity.hpp"
#include "api/query.hpp"
#include "api/selection.hpp"

namespace weft {
namespace {

/// Those that every kind of device has.
std::vector<Feature> platform_extensions() {
  std::vector<Feature> extensions = extensions_of(DeviceKind::cpu);
  std::erase_if(extensions, [](const Feature& feature) {
    return !has_feature(DeviceKind::nvidia, feature.name);
  });
  return extensions;
}

constexpr Query<Platform> platform_queries[] = {
    row<char[], [] { return opencl_profile; }>(CL_PLATFORM_PROFILE),
    row<char[], [] { return opencl_version_text; }>(CL_PLATFORM_VERSION),
    row<cl_version, opencl_version>(CL_PLATFORM_NUMERIC_VERSION),
    row<char[], [] { return "Weft"; }>(CL_PLATFORM_NAME),
    row<char[], [] { return "The Weft project"; }>(CL_PLATFORM_VENDOR),
    row<char[], [] { return names_of(platform_extensions()); }>(CL_PLATFORM_EXTENSIONS),
    row<cl_name_version[], [] { return versions_of(platform_extensions()); }>(
        CL_PLATFORM_EXTENSIONS_WITH_VERSION),
    row<cl_ulong, 1>(CL_PLATFORM_HOST_TIMER_RESOLUTION),
    row<char[], [] { return "WEFT"; }>(CL_PLATFORM_ICD_SUFFIX_KHR),
};

/// Null means Weft too: the loader has already chosen us.
Platform& unwrap_platform(cl_platform_id handle) {
  return handle == nullptr ? the_platform() : unwrap(handle);
}

}  // namespace
}  // namespace weft

using namespace weft;

cl_int clGetPlatformIDs(cl_uint capacity, cl_platform_id* platforms, cl_uint* count) {
  return guard(nullptr, [&] {
    require(platforms != nullptr ? capacity > 0 : count != nullptr, CL_INVALID_VALUE,
            "there is no room for an answer");
    const auto platform = wrap<cl_platform_id>(&the_platform());
    send_list({&platform, 1}, capacity, platforms, count);
  });
}

cl_int clGetPlatformInfo(cl_platform_id handle, cl_platform_info name, size_t size, void* value,
                         size_t* size_ret) {
  return guard(handle, [&] {
    answer(platform_queries, unwrap_platform(handle), name, {size, value, size_ret});
  });
}

cl_int clGetDeviceIDs(cl_platform_id handle, cl_device_type type, cl_uint capacity,
                      cl_device_id* devices, cl_uint* count) {
  return guard(handle, [&] {
    unwrap_platform(handle);
    require(devices != nullptr ? capacity > 0 : count != nullptr, CL_INVALID_VALUE,
            "there is no room for an answer");
    if (count != nullptr) {
      *count = 0;  // Many programs read it without looking for CL_DEVICE_NOT_FOUND.
    }
    std::vector<cl_device_id> found;
    for (const LogicalDevice* const device : devices_of_type(type)) {
      found.push_back(wrap<cl_device_id>(device));
    }
    send_list<cl_device_id>(found, capacity, devices, count);
  });
}

// The compiler is another process, so there is nothing in this one to unload.
cl_int clUnloadPlatformCompiler(cl_platform_id handle) {
  return guard(handle, [&] { unwrap(handle); });
}

cl_int clUnloadCompiler() { return CL_SUCCESS; }
