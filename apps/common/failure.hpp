// How the programs fail: they throw, and one place prints the cause.
#pragma once

#include <cstddef>
#include <functional>
#include <string>

namespace weft {

/// Throws "WHAT: the system's words for errno".
[[noreturn]] void throw_errno(const std::string& what);

/// A context's callback. It keeps the platform's reason for an error, for current_failure().
void note_reason(const char* reason, const void* details, std::size_t size, void* user_data);

/// The exception being handled, in words. Call it in a catch block.
std::string current_failure();

/// Returns the action's exit status. If it throws, or its standard output could not be written,
/// prints "PROGRAM: cause" and returns 1.
int run_and_report(const std::string& program, const std::function<int()>& action);

}  // namespace weft
