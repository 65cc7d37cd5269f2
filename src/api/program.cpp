// Making programs, and building, compiling and linking them.
//
// Each build is done by the time its call returns. The spec allows that, callback or not.
#include "runtime/program.hpp"

#include <algorithm>
#include <cstring>
#include <optional>
#include <string>

#include "api/guard.hpp"
#include "programs/binary.hpp"
#include "programs/il.hpp"

namespace weft {
namespace {

using Notify = void (*)(cl_program program, void* user_data);

std::vector<LogicalDevice*> all_devices(const Context& context) {
  std::vector<LogicalDevice*> devices;
  for (const Ref<LogicalDevice>& device : context.devices()) {
    devices.push_back(device.get());
  }
  return devices;
}

/// Those listed, or all of the context's if none is.
std::vector<LogicalDevice*> listed_devices(const Context& context, cl_uint count,
                                           const cl_device_id* handles) {
  const std::vector<LogicalDevice*> devices = unwrap_list(count, handles, CL_INVALID_VALUE);
  for (const LogicalDevice* const device : devices) {
    require(context.contains(*device), CL_INVALID_DEVICE, "a device is not in the context");
  }
  return devices.empty() ? all_devices(context) : devices;
}

std::vector<LogicalDevice*> listed_devices(const Program& program, cl_uint count,
                                           const cl_device_id* handles) {
  const std::vector<LogicalDevice*> devices = unwrap_list(count, handles, CL_INVALID_VALUE);
  return devices.empty() ? std::vector(program.devices().begin(), program.devices().end())
                         : devices;
}

std::string_view or_empty(const char* text) { return text != nullptr ? text : ""; }

/// The callback of a build, and the codes with which it fails.
class Completion {
 public:
  Completion(Notify notify, void* user_data, cl_int failure, cl_int invalid_options)
      : notify_(notify),
        user_data_(user_data),
        failure_(failure),
        invalid_options_(invalid_options) {
    require(notify != nullptr || user_data == nullptr, CL_INVALID_VALUE,
            "user data is given without a callback");
  }

  void announce(const Program& program, Program::Outcome outcome) const {
    const std::string log = outcome == Program::Outcome::success ? "" : first_failure(program);
    if (notify_ != nullptr) {
      notify_(wrap<cl_program>(&program), user_data_);
    }
    if (outcome != Program::Outcome::success) {
      fail(outcome == Program::Outcome::failure ? failure_ : invalid_options_, log);
    }
  }

 private:
  static std::string first_failure(const Program& program) {
    const std::vector<DeviceBuild> builds = program.builds();
    const auto failed = std::ranges::find(builds, CL_BUILD_ERROR, &DeviceBuild::status);
    return failed == builds.end() ? ""
                                  : failed->log.substr(0, failed->log.find_last_not_of('\n') + 1);
  }

  Notify notify_;
  void* user_data_;
  cl_int failure_;
  cl_int invalid_options_;
};

std::vector<EmbeddedHeader> embedded_headers(const Program& program, cl_uint count,
                                             const cl_program* handles, const char** names) {
  if (program.origin() == Origin::il) {
    return {};  // The spec says that all three are ignored.
  }
  require((count == 0) == (names == nullptr), CL_INVALID_VALUE, "each header needs a name");
  std::vector<EmbeddedHeader> headers;
  for (const Program* const header : unwrap_list(count, handles, CL_INVALID_VALUE)) {
    require_same_context(*header, program.context());
    const char* const name = names[headers.size()];
    require(name != nullptr, CL_INVALID_VALUE, "a header's name is null");
    headers.push_back({name, std::string(header->source())});
  }
  return headers;
}

/// What there is to link for `device`: a module from every input, or none at all.
std::vector<SharedModule> link_inputs(std::span<Program* const> inputs, LogicalDevice& device) {
  std::vector<SharedModule> modules;
  for (const Program* const input : inputs) {
    if (std::ranges::count(input->devices(), &device) == 0) {
      continue;
    }
    const DeviceBuild build = input->build_for(device);
    require(build.status != CL_BUILD_IN_PROGRESS, CL_INVALID_OPERATION,
            "an input is still being compiled");
    if (build.module && build.module->type != ModuleType::executable) {
      modules.push_back(build.module);
    }
  }
  require(modules.empty() || modules.size() == inputs.size(), CL_INVALID_OPERATION,
          "only some inputs are compiled objects or libraries for a device");
  return modules;
}

Program::Outcome link(Program& program, std::span<Program* const> inputs,
                      std::string_view options) {
  std::vector<std::vector<SharedModule>> modules;
  for (LogicalDevice* const device : program.devices()) {
    modules.push_back(link_inputs(inputs, *device));
  }
  require(!std::ranges::all_of(modules, &std::vector<SharedModule>::empty), CL_INVALID_OPERATION,
          "the inputs are not compiled objects or libraries");

  Program::Outcome worst = Program::Outcome::success;
  for (std::size_t index = 0; index < modules.size(); ++index) {
    if (!modules[index].empty()) {
      worst = std::max(worst, program.link(*program.devices()[index], options, modules[index]));
    }
  }
  return worst;
}

/// Sets each of `statuses`, and throws the first failure only after trying them all.
std::vector<SharedModule> read_binaries(Devices devices, const size_t* sizes,
                                        const unsigned char** binaries, cl_int* statuses) {
  std::vector<SharedModule> modules;
  std::optional<Error> failure;
  for (std::size_t index = 0; index < devices.size(); ++index) {
    cl_int status = CL_SUCCESS;
    try {
      require(sizes[index] > 0 && binaries[index] != nullptr, CL_INVALID_VALUE,
              "a binary is empty");
      const std::string_view bytes(reinterpret_cast<const char*>(binaries[index]), sizes[index]);
      modules.push_back(read_binary(bytes, devices[index]->device_kind()));
    } catch (const Error& error) {
      status = error.code();
      failure = failure.value_or(error);
    }
    if (statuses != nullptr) {
      statuses[index] = status;
    }
  }
  if (failure) {
    throw *failure;
  }
  return modules;
}

}  // namespace
}  // namespace weft

using namespace weft;

cl_program clCreateProgramWithSource(cl_context handle, cl_uint count, const char** strings,
                                     const size_t* lengths, cl_int* error) {
  return guard(handle, error, [&] {
    Context& context = unwrap(handle);
    require(count > 0 && strings != nullptr, CL_INVALID_VALUE, "no source is given");
    std::string source;
    for (cl_uint index = 0; index < count; ++index) {
      require(strings[index] != nullptr, CL_INVALID_VALUE, "a string of the source is null");
      const bool has_length = lengths != nullptr && lengths[index] != 0;
      std::string_view part = has_length ? std::string_view(strings[index], lengths[index])
                                         : std::string_view(strings[index]);
      // Lengths often count the terminator, as sizeof does.
      source += part.substr(0, part.find_last_not_of('\0') + 1);
    }
    return publish<cl_program>(
        make<Program>(context, Origin::source, all_devices(context), std::move(source)));
  });
}

cl_program clCreateProgramWithIL(cl_context handle, const void* il, size_t size, cl_int* error) {
  return guard(handle, error, [&] {
    Context& context = unwrap(handle);
    require(il != nullptr && size > 0, CL_INVALID_VALUE, "no module is given");
    std::string bytes(static_cast<const char*>(il), size);
    require(is_spirv(bytes), CL_INVALID_VALUE, "the module is not well-formed SPIR-V");
    return publish<cl_program>(
        make<Program>(context, Origin::il, all_devices(context), std::move(bytes)));
  });
}

cl_program clCreateProgramWithBinary(cl_context handle, cl_uint count, const cl_device_id* handles,
                                     const size_t* sizes, const unsigned char** binaries,
                                     cl_int* statuses, cl_int* error) {
  return guard(handle, error, [&] {
    Context& context = unwrap(handle);
    require(count > 0, CL_INVALID_VALUE, "no device is given");
    const auto devices = listed_devices(context, count, handles);
    require(sizes != nullptr && binaries != nullptr, CL_INVALID_VALUE, "no binary is given");
    const auto modules = read_binaries(devices, sizes, binaries, statuses);
    return publish<cl_program>(make<Program>(context, Origin::binary, devices, "", modules));
  });
}

cl_program clCreateProgramWithBuiltInKernels(cl_context handle, cl_uint count,
                                             const cl_device_id* handles, const char* /*names*/,
                                             cl_int* error) {
  return guard(handle, error, [&]() -> cl_program {
    listed_devices(unwrap(handle), count, handles);
    fail(CL_INVALID_VALUE, "no device has built-in kernels");
  });
}

cl_int clRetainProgram(cl_program handle) { return guard_retain(handle); }

cl_int clReleaseProgram(cl_program handle) { return guard_release(handle); }

cl_int clSetProgramSpecializationConstant(cl_program handle, cl_uint id, size_t size,
                                          const void* value) {
  return guard(handle, [&] {
    Program& program = unwrap(handle);
    require(program.origin() == Origin::il, CL_INVALID_PROGRAM, "the program is not from SPIR-V");
    const std::optional<std::uint32_t> expected = specialization_constant_size(program.il(), id);
    require(expected.has_value(), CL_INVALID_SPEC_ID, "the module has no such constant");
    SpecializationConstant constant{.id = id};
    require(value != nullptr && size == *expected && size <= sizeof constant.value,
            CL_INVALID_VALUE, "the value is null, or not of the constant's size");
    std::memcpy(&constant.value, value, size);
    program.specialize(constant);
  });
}

cl_int clBuildProgram(cl_program handle, cl_uint count, const cl_device_id* handles,
                      const char* options, Notify notify, void* user_data) {
  return guard(handle, [&] {
    const Ref<Program> program = unwrap(handle);  // The callback may release it.
    const auto devices = listed_devices(*program, count, handles);
    const Completion completion(notify, user_data, CL_BUILD_PROGRAM_FAILURE,
                                CL_INVALID_BUILD_OPTIONS);
    require(program->origin() != Origin::link, CL_INVALID_OPERATION,
            "a linked program cannot be built again");
    completion.announce(*program, program->build(devices, or_empty(options)));
  });
}

cl_int clCompileProgram(cl_program handle, cl_uint count, const cl_device_id* handles,
                        const char* options, cl_uint header_count, const cl_program* header_handles,
                        const char** header_names, Notify notify, void* user_data) {
  return guard(handle, [&] {
    const Ref<Program> program = unwrap(handle);  // The callback may release it.
    const auto devices = listed_devices(*program, count, handles);
    const auto headers = embedded_headers(*program, header_count, header_handles, header_names);
    const Completion completion(notify, user_data, CL_COMPILE_PROGRAM_FAILURE,
                                CL_INVALID_COMPILER_OPTIONS);
    require(program->origin() == Origin::source || program->origin() == Origin::il,
            CL_INVALID_OPERATION, "the program has neither source nor SPIR-V");
    completion.announce(*program, program->compile(devices, or_empty(options), headers));
  });
}

cl_program clLinkProgram(cl_context handle, cl_uint count, const cl_device_id* handles,
                         const char* options, cl_uint input_count, const cl_program* input_handles,
                         Notify notify, void* user_data, cl_int* error) {
  // A link that fails still returns its program, which holds the log.
  cl_program linked = nullptr;
  guard(handle, error, [&] {
    Context& context = unwrap(handle);
    const auto devices = listed_devices(context, count, handles);
    require(input_count > 0, CL_INVALID_VALUE, "no input is given");
    const auto inputs = unwrap_list(input_count, input_handles, CL_INVALID_VALUE);
    for (const Program* const input : inputs) {
      require_same_context(*input, context);
    }
    const Completion completion(notify, user_data, CL_LINK_PROGRAM_FAILURE,
                                CL_INVALID_LINKER_OPTIONS);

    const Ref program = make<Program>(context, Origin::link, devices);
    const Program::Outcome outcome = link(*program, inputs, or_empty(options));
    require(outcome != Program::Outcome::invalid_options, CL_INVALID_LINKER_OPTIONS,
            program->build_for(*devices.front()).log.c_str());
    linked = publish<cl_program>(program);
    completion.announce(*program, outcome);
    return linked;
  });
  return linked;
}
