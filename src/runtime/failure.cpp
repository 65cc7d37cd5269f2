// Words an exception for the log and the context's callback.
#include "runtime/failure.hpp"

#include <array>
#include <cstdio>
#include <new>

#include "runtime/check/host_checks.hpp"
#include "runtime/context.hpp"
#include "support/error.hpp"
#include "support/log.hpp"

namespace weft {
namespace {

enum class Checker : bool { hears, does_not_hear };

cl_int report(const char* where, const Context* context, cl_int code, const char* why,
              Checker checker = Checker::hears) {
  // On the stack, as memory may have run out.
  std::array<char, 2048> message;
  std::snprintf(message.data(), message.size(), "%s: %s (error %d)", where, why, code);
  log(LogLevel::error, "%s", message.data());
  if (checker == Checker::hears) {
    check::note_error(where, code, message.data());
  }
  if (context != nullptr) {
    context->notify(message.data());
  }
  return code;
}

}  // namespace

cl_int report_current_exception(const char* where, const Context* context) noexcept {
  try {
    throw;
  } catch (const NoSuchExtension& error) {
    return report(where, context, error.code(), error.what(), Checker::does_not_hear);
  } catch (const Error& error) {
    return report(where, context, error.code(), error.what());
  } catch (const std::bad_alloc&) {
    return report(where, context, CL_OUT_OF_HOST_MEMORY, "the host is out of memory");
  } catch (const std::exception& error) {
    return report(where, context, CL_OUT_OF_RESOURCES, error.what());
  } catch (...) {
    return report(where, context, CL_OUT_OF_RESOURCES, "a callback threw an exception");
  }
}

}  // namespace weft
