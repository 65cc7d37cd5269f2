// The C boundary: exceptions stop here, and become error codes.
#pragma once

#include "api/handles.hpp"
#include "contract/opencl.hpp"
#include "support/timeline.hpp"

namespace weft {

/// Reports the exception being handled to the context that `subject` belongs to, if there is one.
cl_int report_failed_call(const char* call, const void* subject) noexcept;

/// Runs the body of an entry point. `subject` is the handle that the call is about, valid or not.
template <class Body>
cl_int guard(const void* subject, const Body& body, const char* call = __builtin_FUNCTION()) {
  const timeline::Span span(timeline::Kind::call, call);
  try {
    body();
    return CL_SUCCESS;
  } catch (...) {
    return report_failed_call(call, subject);
  }
}

/// For an entry point that returns a handle or a pointer, and its error code through `error`.
template <class Body>
auto guard(const void* subject, cl_int* error, const Body& body,
           const char* call = __builtin_FUNCTION()) {
  decltype(body()) result = nullptr;
  const cl_int code = guard(subject, [&] { result = body(); }, call);
  if (error != nullptr) {
    *error = code;
  }
  return result;
}

/// The whole of a clRetain function.
template <class Raw>
cl_int guard_retain(Raw handle, const char* call = __builtin_FUNCTION()) {
  return guard(handle, [&] { retain_for_application(unwrap(handle)); }, call);
}

/// The whole of a clRelease function.
template <class Raw>
cl_int guard_release(Raw handle, const char* call = __builtin_FUNCTION()) {
  return guard(handle, [&] { release_for_application(unwrap(handle), Named<Raw>::invalid); }, call);
}

}  // namespace weft
