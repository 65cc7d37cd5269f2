// `weft-toy render` and `weft-toy animate`.
#include <unistd.h>

#include <chrono>
#include <cstdio>
#include <map>
#include <stdexcept>
#include <thread>

#include "common/failure.hpp"
#include "common/progress.hpp"
#include "common/text.hpp"
#include "toy/commands.hpp"
#include "toy/shader.hpp"

namespace weft::toy {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

struct RenderOptions {
  std::string scene;
  std::string output;
  Extent extent{256, 256};
  double time = 0;
  bool watch = false;
  std::uint64_t frames = 120;
  std::uint64_t frame_rate = 30;
  DeviceChoice device;
};

void render(const OpenDevice& device, const Scene& scene, const RenderOptions& options) {
  write_picture(options.output, Shader(device, scene).render(options.extent, options.time));
}

/// When the file, and each header beside it, was last saved. Going by name follows editors that
/// save by renaming a new file over the old.
std::map<fs::path, fs::file_time_type> save_times(const fs::path& file) {
  std::error_code ignored;
  std::map<fs::path, fs::file_time_type> times{{file, fs::last_write_time(file, ignored)}};
  for (const fs::path& other : fs::directory_iterator(fs::absolute(file).parent_path(), ignored)) {
    if (extension_of(other) == ".h" || extension_of(other) == ".cl") {
      times[other] = fs::last_write_time(other, ignored);
    }
  }
  return times;
}

/// Draws once and says how it went. After a failure the last good picture stays.
std::string try_render(const OpenDevice& device, const RenderOptions& options) {
  try {
    const auto start = std::chrono::steady_clock::now();
    render(device, scene_from_file(options.scene), options);
    const long milliseconds = (std::chrono::steady_clock::now() - start) / 1ms;
    return formatted("Wrote %s in %ld ms", options.output.c_str(), milliseconds);
  } catch (const std::exception&) {
    return current_failure();
  }
}

[[noreturn]] void watch(const OpenDevice& device, const RenderOptions& options) {
  const char* clear_screen = isatty(STDERR_FILENO) != 0 ? "\033[H\033[2J" : "";
  while (true) {
    const auto drawn = save_times(options.scene);
    const std::string outcome = try_render(device, options);
    std::fprintf(stderr, "%s%s\nWatching %s; Ctrl-C stops.\n", clear_screen, outcome.c_str(),
                 options.scene.c_str());
    while (save_times(options.scene) == drawn) {
      std::this_thread::sleep_for(50ms);
    }
    // Let the editor finish writing.
    std::this_thread::sleep_for(20ms);
  }
}

int run_render(const RenderOptions& options) {
  if (options.watch && !names_a_file(options.scene)) {
    throw std::runtime_error("--watch needs a file; `weft-toy source NAME` prints one to start on");
  }
  const Scene scene = find_scene(options.scene);
  const OpenDevice device(options.device);
  if (options.watch) {
    watch(device, options);
  }
  render(device, scene, options);
  return 0;
}

/// Else the user would get a folder called film.mp4.
void refuse_film_name(const std::string& output) {
  for (const char* type : {".mp4", ".mkv", ".mov", ".avi", ".webm", ".gif", ".png"}) {
    if (extension_of(output) == type) {
      throw std::runtime_error(
          "-o names a folder for the frames. For one file, use\n"
          "  -o - | ffmpeg -f ppm_pipe -i - " +
          output);
    }
  }
}

int run_animate(const RenderOptions& options) {
  refuse_film_name(options.output);
  const Scene scene = find_scene(options.scene);
  const OpenDevice device(options.device);
  Shader shader(device, scene);
  if (!shader.takes_time()) {
    throw std::runtime_error("the kernel of " + scene.name + " has no fifth argument, float time");
  }
  const bool is_stream = options.output == "-";
  if (!is_stream) {
    fs::create_directories(options.output);
  }

  Progress progress(options.frames);
  for (std::uint64_t frame = 0; frame < options.frames; ++frame) {
    const double time = options.time + double(frame) / double(options.frame_rate);
    write_picture(is_stream ? "-" : options.output + formatted("/frame-%05lu.png", frame),
                  shader.render(options.extent, time));
    progress.advance(1);
  }
  return 0;
}

std::shared_ptr<RenderOptions> add_shared_options(Command& command) {
  const auto options = std::make_shared<RenderOptions>();
  const auto set_extent = [options](const std::string& text) {
    options->extent = parse_extent(text);
  };
  command.text("SCENE", "SCENE", options->scene, "A built-in scene, or FILE.cl").required();
  command.parsed("--size", "N|WxH", set_extent, "Pixels").default_text = "256";
  command.number("--time", options->time, "Seconds, for a kernel that takes a time");
  options->device.add_options(command);
  return options;
}

}  // namespace

void define_render(Command& command) {
  const auto options = add_shared_options(command);
  command.text("-o,--output", "FILE", options->output, "A .png, .bmp or .ppm file, or - for stdout")
      .required();
  command.flag("--watch", options->watch, "Draw again whenever the file is saved");
  command.action = [options] { return run_render(*options); };
}

void define_animate(Command& command) {
  const auto options = add_shared_options(command);
  command
      .text("-o,--output", "FOLDER", options->output,
            "A folder for PNG frames, or - for a stream to `ffmpeg -f ppm_pipe -i -`")
      .required();
  command.count("--frames", options->frames, 1, 100'000, "How many frames");
  command.count("--fps", options->frame_rate, 1, 1000, "Frames a second");
  command.action = [options] { return run_animate(*options); };
}

}  // namespace weft::toy
