// `weft-fft source`.
#include <cstdio>
#include <memory>

#include "fft/command/commands.hpp"
#include "fft/plan.hpp"

namespace weft::fft {
namespace {

struct SourceOptions {
  Problem problem;
  bool is_double = false;
  std::string radix = "16";
  DeviceChoice device;
};

int print_source(SourceOptions options) {
  Tuning tuning = tuning_for(OpenDevice(options.device).device);
  tuning.largest_radix = std::stoul(options.radix);
  options.problem.precision = options.is_double ? Precision::float64 : Precision::float32;
  std::fputs(write_recipe(options.problem, tuning).source.c_str(), stdout);
  return 0;
}

}  // namespace

void define_source(Command& command) {
  const auto options = std::make_shared<SourceOptions>();
  command.count("--size", options->problem.length, 1, most_points, "The length").required();
  command.count("--rows", options->problem.rows, 1, most_points, "Rows, for two dimensions");
  command.flag("--real", options->problem.is_real, "For a real signal");
  command.flag("--double", options->is_double, "In double precision");
  command.text("--radix", "N", options->radix, "The largest power of two to use as a radix")
      .one_of({"2", "4", "8", "16"});
  options->device.add_options(command);
  command.action = [options] { return print_source(*options); };
}

}  // namespace weft::fft
