// weft-fractal-mpi: draws one picture across the ranks of an MPI job.
//
// Each rank opens a device of its own. The ranks take thin bands in turn, which shares out the
// costly middle of the picture evenly, and rank 0 gathers and writes one round of bands at a time.
#include <mpi.h>

#include <algorithm>

#include "common/device.hpp"
#include "common/picture.hpp"
#include "fractal/renderer.hpp"

namespace weft::fractal {
namespace {

/// The same on every rank, though their devices may differ.
std::uint32_t agree_on_band_rows(const Renderer& renderer, const View& view, int ranks) {
  constexpr std::uint32_t least_rounds = 8;
  std::uint32_t rows =
      std::clamp(view.extent.height / (least_rounds * ranks), 1u, renderer.band_rows());
  MPI_Allreduce(MPI_IN_PLACE, &rows, 1, MPI_UINT32_T, MPI_MIN, MPI_COMM_WORLD);
  return rows;
}

void draw(const View& view, const DeviceChoice& choice, const std::string& output) {
  int rank = 0;
  int ranks = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  std::optional<PictureWriter> writer;
  if (rank == 0) {
    writer.emplace(output, view.extent, view.channels());
  }

  const OpenDevice device(choice);
  Renderer renderer(device, view);
  const std::uint32_t rows = agree_on_band_rows(renderer, view, ranks);
  const std::size_t row_bytes = std::size_t{view.extent.width} * view.channels();
  const int band_bytes = static_cast<int>(rows * row_bytes);
  std::vector<std::uint8_t> round(writer ? rows * row_bytes * ranks : 0);

  for (std::uint32_t top = 0; top < view.extent.height; top += rows * ranks) {
    std::vector<std::uint8_t> band;
    if (const std::uint32_t first = top + rank * rows; first < view.extent.height) {
      renderer.start(first, rows);
      band = renderer.finish();
    }
    band.resize(band_bytes);
    MPI_Gather(band.data(), band_bytes, MPI_BYTE, round.data(), band_bytes, MPI_BYTE, 0,
               MPI_COMM_WORLD);
    if (writer) {
      writer->write({round.data(), std::min(rows * ranks, view.extent.height - top) * row_bytes});
    }
  }
  if (writer) {
    writer->commit();
  }
}

}  // namespace
}  // namespace weft::fractal

int main(int argc, char** argv) {
  weft::fractal::View view;
  weft::DeviceChoice choice;
  std::string output;

  weft::Command program{.name = "weft-fractal-mpi",
                        .summary = "Draw weft-fractal's picture across the ranks of an MPI job"};
  program.text("-o,--output", "FILE", output, "A .png, .bmp, .pgm or .ppm file").required();
  view.add_options(program);
  choice.add_options(program);
  program.action = [&] {
    weft::fractal::draw(view, choice, output);
    return 0;
  };

  // The OpenCL platform has threads of its own, but only this one calls MPI.
  int provided = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
  if (const int status = weft::run_program(program, argc, argv); status != 0) {
    MPI_Abort(MPI_COMM_WORLD, status);  // The other ranks would wait for this one for ever.
  }
  MPI_Finalize();
}
