// weft-fractal: the Mandelbrot set and Julia sets, at any size and depth.
#include "common/device.hpp"
#include "common/picture.hpp"
#include "common/progress.hpp"
#include "fractal/renderer.hpp"

namespace weft::fractal {
namespace {

void draw(const View& view, const DeviceChoice& choice, const std::string& output) {
  PictureWriter writer(output, view.extent, view.channels());
  const OpenDevice device(choice);
  Renderer renderer(device, view);
  const std::uint32_t rows = renderer.band_rows();
  const std::uint32_t bands = (view.extent.height + rows - 1) / rows;

  Progress progress(bands);
  renderer.start(0, rows);
  for (std::uint32_t next = 1; next <= bands; ++next) {
    const std::vector<std::uint8_t> pixels = renderer.finish();
    // The device draws the next band while this one is compressed.
    if (next < bands) {
      renderer.start(next * rows, rows);
    }
    writer.write(pixels);
    progress.advance(1);
  }
  writer.commit();
}

}  // namespace
}  // namespace weft::fractal

int main(int argc, char** argv) {
  weft::fractal::View view;
  weft::DeviceChoice choice;
  std::string output = "-";

  weft::Command program{.name = "weft-fractal",
                        .summary = "Draw the Mandelbrot set or a Julia set with OpenCL"};
  program.text("-o,--output", "FILE", output, "A .png, .bmp, .pgm or .ppm file, or - for stdout");
  view.add_options(program);
  choice.add_options(program);
  program.action = [&] {
    weft::fractal::draw(view, choice, output);
    return 0;
  };
  return weft::run_program(program, argc, argv);
}
