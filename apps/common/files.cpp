#include "common/files.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cctype>
#include <csignal>
#include <memory>
#include <stdexcept>
#include <utility>

#include "common/failure.hpp"

namespace weft {
namespace {

namespace fs = std::filesystem;

std::atomic<const char*> unfinished_file = nullptr;

void remove_unfinished_and_stop(int signal) {
  if (const char* path = unfinished_file.load()) {
    unlink(path);
  }
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

void handle_signals() {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    // Whoever started us with a signal ignored, as nohup does, meant it.
    if (std::signal(signal, remove_unfinished_and_stop) == SIG_IGN) {
      std::signal(signal, SIG_IGN);
    }
  }
  // Passing the limit on a file's size then fails like any other write.
  std::signal(SIGXFSZ, SIG_IGN);
}

mode_t permissions_for(const fs::path& path) {
  struct stat existing;
  if (stat(path.c_str(), &existing) == 0) {
    return existing.st_mode & 0777;
  }
  const mode_t mask = umask(022);
  umask(mask);
  return 0666 & ~mask;
}

}  // namespace

std::string read_input(const fs::path& path) {
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(
      path == "-" ? fdopen(dup(STDIN_FILENO), "rb") : std::fopen(path.c_str(), "rb"), std::fclose);
  std::string bytes;
  char block[1 << 16];
  while (file != nullptr && std::feof(file.get()) == 0 && std::ferror(file.get()) == 0) {
    bytes.append(block, std::fread(block, 1, sizeof block, file.get()));
  }
  if (file == nullptr || std::ferror(file.get()) != 0) {
    throw_errno("cannot read " + path.string());
  }
  return bytes;
}

std::string as_text(std::string bytes, const std::string& name) {
  if (bytes.find('\0') != std::string::npos) {
    throw std::runtime_error(name + " is binary or UTF-16; save it as UTF-8 text");
  }
  const std::string_view mark = "\xEF\xBB\xBF";
  return bytes.starts_with(mark) ? bytes.substr(mark.size()) : bytes;
}

std::string extension_of(const fs::path& path) {
  std::string extension = path.extension();
  std::ranges::transform(extension, extension.begin(),
                         [](unsigned char letter) { return std::tolower(letter); });
  return extension;
}

OutputFile::OutputFile(const std::string& name) : name_(name == "-" ? "standard output" : name) {
  std::error_code ignored;
  if (name == "-") {
    stream_ = fdopen(dup(STDOUT_FILENO), "wb");
  } else if (fs::exists(name, ignored) && !fs::is_regular_file(name, ignored)) {
    stream_ = std::fopen(name.c_str(), "wb");
  } else {
    open_temporary();
  }
  if (stream_ == nullptr) {
    fail();
  }
}

void OutputFile::open_temporary() {
  // Through a symbolic link, replace the file and keep the link.
  destination_ = fs::weakly_canonical(fs::absolute(name_));
  if (fs::exists(destination_) && access(destination_.c_str(), W_OK) != 0) {
    fail();
  }
  handle_signals();
  temporary_ = destination_.parent_path() / ".weft-XXXXXX";
  const int descriptor = mkstemp(temporary_.data());
  if (descriptor < 0) {
    fail();
  }
  unfinished_file = temporary_.c_str();
  fchmod(descriptor, permissions_for(destination_));
  stream_ = fdopen(descriptor, "wb");
}

OutputFile::~OutputFile() {
  if (stream_ != nullptr) {
    std::fclose(stream_);
  }
  if (!temporary_.empty()) {
    unlink(temporary_.c_str());
    unfinished_file = nullptr;
  }
}

void OutputFile::write(std::string_view bytes) {
  if (std::fwrite(bytes.data(), 1, bytes.size(), stream_) != bytes.size()) {
    fail();
  }
}

void OutputFile::commit() {
  if (std::fclose(std::exchange(stream_, nullptr)) != 0) {
    fail();
  }
  if (!temporary_.empty()) {
    if (std::rename(temporary_.c_str(), destination_.c_str()) != 0) {
      fail();
    }
    unfinished_file = nullptr;
    temporary_.clear();
  }
}

void OutputFile::refuse_terminal() const {
  if (isatty(fileno(stream_)) != 0) {
    throw std::runtime_error("will not write binary data to a terminal: give -o FILE, or a pipe");
  }
}

void OutputFile::fail() const { throw_errno("cannot write " + name_); }

}  // namespace weft
