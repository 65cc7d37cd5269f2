// weft-fft: Fourier transforms from the command line.
#include "fft/command/commands.hpp"

int main(int argc, char** argv) {
  using namespace weft::fft;
  weft::Command program{.name = "weft-fft", .summary = "Fast Fourier transforms with OpenCL"};
  define_transform(program.subcommand("transform", "Transform a NumPy array or columns of text"));
  define_verify(program.subcommand("verify", "Compare many plans' results with the host's"));
  define_source(program.subcommand("source", "Print the kernels of a plan"));
  define_bench(program.subcommand("bench", "Measure speed beside FFTW, clFFT and VkFFT"));
  return weft::run_program(program, argc, argv);
}
