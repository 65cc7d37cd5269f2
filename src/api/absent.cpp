// Optional features that Weft lacks. Each call fails with the code that the spec gives for that.
#include "api/guard.hpp"
#include "api/selection.hpp"
#include "runtime/program.hpp"

using namespace weft;

cl_mem clCreatePipe(cl_context context, cl_mem_flags, cl_uint, cl_uint, const cl_pipe_properties*,
                    cl_int* error) {
  return guard(context, error, [&]() -> cl_mem {
    unwrap(context);
    fail(CL_INVALID_OPERATION, "pipes are not supported");
  });
}

cl_int clGetPipeInfo(cl_mem pipe, cl_pipe_info, size_t, void*, size_t*) {
  return guard(pipe, [] { fail(CL_INVALID_MEM_OBJECT, "the memory object is not a pipe"); });
}

cl_int clSetDefaultDeviceCommandQueue(cl_context context, cl_device_id device, cl_command_queue) {
  return guard(context, [&] {
    device_in(unwrap(context), device);
    fail(CL_INVALID_OPERATION, "queues on a device are not supported");
  });
}

cl_int clSetProgramReleaseCallback(cl_program program, void (*)(cl_program, void*), void*) {
  return guard(program, [&] {
    unwrap(program);
    fail(CL_INVALID_OPERATION, "program-scope destructors are not supported");
  });
}
