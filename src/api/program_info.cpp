// The queries of programs and of their builds.
#include <algorithm>
#include <string>

#include "api/guard.hpp"
#include "api/query.hpp"
#include "programs/binary.hpp"
#include "runtime/program.hpp"

namespace weft {
namespace {

std::string binary_of(const DeviceBuild& build) {
  return build.module ? write_binary(*build.module) : "";
}

std::vector<size_t> binary_sizes(const Program& program) {
  std::vector<size_t> sizes;
  for (const DeviceBuild& build : program.builds()) {
    sizes.push_back(binary_of(build).size());
  }
  return sizes;
}

/// Here the application's array is input: it says where each binary goes, or null to skip one.
void send_binaries(const Program& program, const Reply& reply) {
  const std::vector<DeviceBuild> builds = program.builds();
  auto* const places = reinterpret_cast<char**>(reply.claim(builds.size() * sizeof(char*)));
  for (std::size_t index = 0; places != nullptr && index < builds.size(); ++index) {
    if (places[index] != nullptr) {
      std::ranges::copy(binary_of(builds[index]), places[index]);
    }
  }
}

std::string source_without_nulls(const Program& program) {
  std::string source(program.source());
  std::erase(source, '\0');
  return source;
}

/// Like the queries of kernels, those of constructors and destructors need an executable.
cl_bool false_once_built(const Program& program) {
  program.kernel_names();
  return CL_FALSE;
}

void send_il(const Program& program, const Reply& reply) {
  reply.send_bytes(program.il().data(), program.il().size());
}

std::size_t kernel_count(const Program& program) { return program.kernel_names().size(); }

std::string kernel_list(const Program& program) {
  std::string list;
  for (const std::string& name : program.kernel_names()) {
    list.append(list.empty() ? "" : ";").append(name);
  }
  return list;
}

constexpr Query<Program> program_queries[] = {
    row<cl_uint, &Program::api_references>(CL_PROGRAM_REFERENCE_COUNT),
    row<cl_context, &Program::context>(CL_PROGRAM_CONTEXT),
    row<cl_uint, [](const Program& program) { return program.devices().size(); }>(
        CL_PROGRAM_NUM_DEVICES),
    row<cl_device_id[], &Program::devices>(CL_PROGRAM_DEVICES),
    row<char[], source_without_nulls>(CL_PROGRAM_SOURCE),
    {CL_PROGRAM_IL, send_il},
    row<size_t[], binary_sizes>(CL_PROGRAM_BINARY_SIZES),
    {CL_PROGRAM_BINARIES, send_binaries},
    row<size_t, kernel_count>(CL_PROGRAM_NUM_KERNELS),
    row<char[], kernel_list>(CL_PROGRAM_KERNEL_NAMES),
    row<cl_bool, false_once_built>(CL_PROGRAM_SCOPE_GLOBAL_CTORS_PRESENT),
    row<cl_bool, false_once_built>(CL_PROGRAM_SCOPE_GLOBAL_DTORS_PRESENT),
};

cl_program_binary_type binary_type(const DeviceBuild& build) {
  return build.module ? static_cast<cl_program_binary_type>(build.module->type)
                      : CL_PROGRAM_BINARY_TYPE_NONE;
}

std::size_t variable_bytes(const DeviceBuild& build) {
  return build.module ? build.module->variable_bytes : 0;
}

constexpr Query<DeviceBuild> build_queries[] = {
    row<cl_build_status, &DeviceBuild::status>(CL_PROGRAM_BUILD_STATUS),
    row<char[], &DeviceBuild::options>(CL_PROGRAM_BUILD_OPTIONS),
    row<char[], &DeviceBuild::log>(CL_PROGRAM_BUILD_LOG),
    row<cl_program_binary_type, binary_type>(CL_PROGRAM_BINARY_TYPE),
    row<size_t, variable_bytes>(CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE),
};

}  // namespace
}  // namespace weft

using namespace weft;

cl_int clGetProgramInfo(cl_program handle, cl_program_info name, size_t size, void* value,
                        size_t* size_ret) {
  return guard(handle,
               [&] { answer(program_queries, unwrap(handle), name, {size, value, size_ret}); });
}

cl_int clGetProgramBuildInfo(cl_program handle, cl_device_id device, cl_program_build_info name,
                             size_t size, void* value, size_t* size_ret) {
  return guard(handle, [&] {
    const Program& program = unwrap(handle);
    answer(build_queries, program.build_for(unwrap(device)), name, {size, value, size_ret});
  });
}
