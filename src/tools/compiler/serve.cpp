// The loop of the compiler process, and the ways in which it ends.
#include "tools/compiler/serve.hpp"

#include <fcntl.h>
#include <llvm/Support/ErrorHandling.h>
#include <poll.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <new>
#include <thread>

#include "compiler/frontend/build_program.hpp"
#include "contract/limits.hpp"
#include "contract/messages.hpp"
#include "contract/wire.hpp"
#include "support/files.hpp"
#include "tools/compiler/compile_kernel.hpp"

namespace weft {
namespace {

/// Starting again costs milliseconds, so there is no call to sit on the memory of a large build.
constexpr int idle_milliseconds = 10'000;

std::string last_reply(std::string error) {
  return wire::encode(Reply{.error = std::move(error), .is_last = true});
}

/// Nothing needs tidying, and LLVM's static destructors take time.
[[noreturn]] void send_and_exit(std::string_view reply) {
  send_message(compiler_socket, reply);
  std::_Exit(EXIT_FAILURE);
}

/// Where LLVM would print to the host's stderr and abort, the reason goes to the library.
void report_fatal_errors() {
  llvm::install_fatal_error_handler(
      [](void*, const char* reason, bool) { send_and_exit(last_reply(reason)); });

  static const std::string out_of_memory = last_reply("the compiler ran out of memory");
  llvm::install_bad_alloc_error_handler(
      [](void*, const char*, bool) { send_and_exit(out_of_memory); });
  std::set_new_handler([] { send_and_exit(out_of_memory); });

  // A crash is a failed build, and should leave nothing in the host's working directory.
  const rlimit no_core_file{};
  setrlimit(RLIMIT_CORE, &no_core_file);
}

/// When memory runs short, a build should fail before the host is killed.
void limit_memory() {
  rlimit limit{};
  getrlimit(RLIMIT_DATA, &limit);
  limit.rlim_cur = std::min<rlim_t>(limit.rlim_cur, max_compiler_bytes);
  setrlimit(RLIMIT_DATA, &limit);
  File::open("/proc/self/oom_score_adj", O_WRONLY).write("1000");
}

/// PR_SET_PDEATHSIG would not do: it fires when the thread that started us ends.
void exit_with_the_host() {
  std::thread([] {
    pollfd hang_up{.fd = compiler_socket, .events = POLLRDHUP};
    TEMP_FAILURE_RETRY(poll(&hang_up, 1, -1));
    std::_Exit(EXIT_SUCCESS);
  }).detach();
}

std::optional<std::string> wait_for_request() {
  pollfd input{.fd = compiler_socket, .events = POLLIN};
  if (TEMP_FAILURE_RETRY(poll(&input, 1, idle_milliseconds)) <= 0) {
    return std::nullopt;
  }
  return receive_message(compiler_socket);
}

Reply answer(const KernelRequest& request) {
  llvm::Expected<KernelCode> code =
      compile_kernel(request.ir, {request.signature, request.target, request.variant});
  if (!code) {
    return {.error = llvm::toString(code.takeError())};
  }
  return {.kernel = std::move(*code)};
}

Reply answer(std::string_view message) {
  const std::optional<Request> request = wire::decode<Request>(message);
  if (!request || request->build.has_value() == request->kernel.has_value()) {
    return {.error = "weft-compiler and libweft.so come from different builds"};
  }
  // If the host's directory has gone, so have the headers in it.
  if (chdir(request->working_directory.c_str()) != 0 && chdir("/") != 0) {
    return {.error = "the compiler has no working directory"};
  }
  return request->build ? Reply{.build = build_program(*request->build)} : answer(*request->kernel);
}

}  // namespace

void serve(std::string_view library_version) {
  report_fatal_errors();
  limit_memory();
  exit_with_the_host();
  while (const std::optional<std::string> message = wait_for_request()) {
    if (library_version != protocol_version()) {
      send_and_exit(last_reply("Weft was upgraded while this program ran; start it again"));
    }
    send_message(compiler_socket, wire::encode(answer(*message)));
  }
  std::_Exit(EXIT_SUCCESS);
}

}  // namespace weft
