// Builds and launches one kernel, with no ICD loader, so that it needs only the cross packages.
//
// It reads the request that emulated.py writes from stdin, and writes the buffers' last contents to
// the file that its argument names. Standard output is left to the kernel's printf.
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_icd.h>

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>

namespace {

[[noreturn]] void give_up(const std::string& why) {
  std::fprintf(stderr, "%s\n", why.c_str());
  std::exit(1);
}

void check(cl_int status) {
  if (status != CL_SUCCESS) {
    give_up("OpenCL error " + std::to_string(status));
  }
}

void read_into(void* data, std::size_t bytes) {
  if (std::fread(data, 1, bytes, stdin) != bytes) {
    give_up("the request is cut short");
  }
}

std::uint64_t read_number() {
  std::uint64_t number = 0;
  read_into(&number, sizeof number);
  return number;
}

std::string read_bytes() {
  std::string bytes(read_number(), '\0');
  read_into(bytes.data(), bytes.size());
  return bytes;
}

std::vector<std::size_t> read_sizes() {
  std::vector<std::size_t> sizes(read_number());
  read_into(sizes.data(), sizes.size() * sizeof(std::size_t));
  return sizes;
}

const std::size_t* or_null(const std::vector<std::size_t>& sizes) {
  return sizes.empty() ? nullptr : sizes.data();
}

/// Each step reads its own part of the request.
class Launcher {
 public:
  explicit Launcher(cl_platform_id platform)
      : cl_(**reinterpret_cast<cl_icd_dispatch**>(platform)) {
    check(cl_.clGetDeviceIDs(platform, CL_DEVICE_TYPE_CPU, 1, &device_, nullptr));
    context_ = cl_.clCreateContext(nullptr, 1, &device_, nullptr, nullptr, nullptr);
    queue_ = cl_.clCreateCommandQueueWithProperties(context_, device_, nullptr, nullptr);
  }

  void build() {
    const std::string source = read_bytes();
    const std::string options = read_bytes();
    const char* text = source.c_str();
    cl_program program = cl_.clCreateProgramWithSource(context_, 1, &text, nullptr, nullptr);
    if (cl_.clBuildProgram(program, 0, nullptr, options.c_str(), nullptr, nullptr) != CL_SUCCESS) {
      std::string log(1 << 20, '\0');
      cl_.clGetProgramBuildInfo(program, device_, CL_PROGRAM_BUILD_LOG, log.size(), log.data(),
                                nullptr);
      give_up(log);
    }
    kernel_ = cl_.clCreateKernel(program, read_bytes().c_str(), nullptr);
  }

  void set_arguments() {
    const std::uint64_t count = read_number();
    for (cl_uint index = 0; index < count; ++index) {
      const std::string kind = read_bytes();
      std::string value = read_bytes();
      if (kind == "buffer") {
        cl_mem buffer =
            cl_.clCreateBuffer(context_, CL_MEM_COPY_HOST_PTR, value.size(), value.data(), nullptr);
        buffers_.push_back({buffer, value.size()});
        check(cl_.clSetKernelArg(kernel_, index, sizeof(cl_mem), &buffer));
      } else {
        const char* data = kind == "local" ? nullptr : value.data();
        check(cl_.clSetKernelArg(kernel_, index, value.size(), data));
      }
    }
  }

  void launch() {
    const std::vector<std::size_t> offset = read_sizes();
    const std::vector<std::size_t> size = read_sizes();
    const std::vector<std::size_t> group = read_sizes();
    cl_event done = nullptr;
    check(cl_.clEnqueueNDRangeKernel(queue_, kernel_, size.size(), or_null(offset), size.data(),
                                     or_null(group), 0, nullptr, &done));
    check(cl_.clWaitForEvents(1, &done));
  }

  void write_buffers(std::FILE* file) const {
    for (const Buffer& buffer : buffers_) {
      std::string bytes(buffer.size, '\0');
      check(cl_.clEnqueueReadBuffer(queue_, buffer.handle, CL_TRUE, 0, bytes.size(), bytes.data(),
                                    0, nullptr, nullptr));
      std::fwrite(bytes.data(), 1, bytes.size(), file);
    }
  }

 private:
  struct Buffer {
    cl_mem handle;
    std::size_t size;
  };

  const cl_icd_dispatch& cl_;
  cl_device_id device_ = nullptr;
  cl_context context_ = nullptr;
  cl_command_queue queue_ = nullptr;
  cl_kernel kernel_ = nullptr;
  std::vector<Buffer> buffers_;
};

}  // namespace

int main(int argc, char** argv) {
  std::FILE* results = argc == 2 ? std::fopen(argv[1], "wb") : nullptr;
  if (results == nullptr) {
    give_up("usage: weft-launcher RESULTS <REQUEST");
  }
  cl_platform_id platform = nullptr;
  check(clIcdGetPlatformIDsKHR(1, &platform, nullptr));
  Launcher launcher(platform);
  launcher.build();
  launcher.set_arguments();
  launcher.launch();
  launcher.write_buffers(results);
  return std::fclose(results) == 0 ? 0 : 1;
}
