// `weft selftest`: a quick check that a device computes the right results.
#include <cstdio>
#include <memory>

#include "tools/weft/selftest/checks.hpp"
#include "tools/weft/subcommands.hpp"

namespace weft {

void Tally::record(const std::string& check, const std::string& fault) {
  ++checks;
  if (fault.empty()) {
    std::printf("ok    %s\n", check.c_str());
  } else {
    ++failures;
    std::printf("FAIL  %s: %s\n", check.c_str(), fault.c_str());
  }
}

void define_selftest(Command& command) {
  const auto choice = std::make_shared<DeviceChoice>();
  choice->add_options(command);
  command.action = [choice] {
    const OpenDevice device(*choice);
    Tally tally;
    check_group_sizes(device, tally);
    check_common_functions(device, tally);
    std::printf("%d of %d checks passed\n", tally.checks - tally.failures, tally.checks);
    return tally.failures == 0 ? 0 : 1;
  };
}

}  // namespace weft
