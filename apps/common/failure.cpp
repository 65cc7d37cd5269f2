#include "common/failure.hpp"

#include <cerrno>
#include <cstdio>
#include <mutex>
#include <new>
#include <system_error>
#include <utility>

#include "common/opencl.hpp"

namespace weft {
namespace {

std::mutex reason_lock;
std::string latest_reason;

/// The errors that a user can cause, or do something about.
const char* meaning(cl_int status) {
  switch (status) {
    case CL_DEVICE_NOT_AVAILABLE: return "the device is not available";
    case CL_COMPILER_NOT_AVAILABLE: return "the device has no compiler";
    case CL_MEM_OBJECT_ALLOCATION_FAILURE: return "the device is out of memory";
    case CL_OUT_OF_RESOURCES: return "the device is out of resources";
    case CL_OUT_OF_HOST_MEMORY: return "the host is out of memory";
    case CL_INVALID_BUFFER_SIZE: return "the device cannot hold a buffer that large";
    case CL_INVALID_ARG_VALUE:
    case CL_INVALID_ARG_SIZE:
    case CL_INVALID_MEM_OBJECT: return "a kernel's argument has the wrong type";
    case CL_INVALID_WORK_GROUP_SIZE: return "the kernel cannot run in groups of that size";
    case CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST: return "an earlier command failed";
    default: return "the call was refused";
  }
}

}  // namespace

void throw_errno(const std::string& what) {
  throw std::system_error(errno, std::generic_category(), what);
}

void note_reason(const char* reason, const void*, std::size_t, void*) {
  const std::lock_guard lock(reason_lock);
  latest_reason = std::string("\n  ") + reason;
}

std::string current_failure() {
  try {
    throw;
  } catch (const cl::Error& error) {
    const std::lock_guard lock(reason_lock);
    return std::string(meaning(error.err())) + " (" + error.what() + " returned " +
           std::to_string(error.err()) + ")" + std::exchange(latest_reason, "");
  } catch (const std::bad_alloc&) {
    return "out of memory";
  } catch (const std::exception& error) {
    return error.what();
  }
}

int run_and_report(const std::string& program, const std::function<int()>& action) {
  try {
    const int status = action();
    if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) {
      throw_errno("cannot write to standard output");
    }
    return status;
  } catch (const std::exception&) {
    std::fprintf(stderr, "%s: %s\n", program.c_str(), current_failure().c_str());
    return 1;
  }
}

}  // namespace weft
