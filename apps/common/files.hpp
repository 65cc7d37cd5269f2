// Reading a file, and writing one so that it appears whole or not at all.
#pragma once

#include <cstdio>
#include <filesystem>
#include <string>
#include <string_view>

namespace weft {

/// The whole file; "-" is standard input. Throws, naming the file and the cause.
std::string read_input(const std::filesystem::path& path);

/// The bytes without a UTF-8 byte-order mark. Throws for UTF-16, naming the file and the cure.
std::string as_text(std::string bytes, const std::string& name);
inline std::string read_text(const std::filesystem::path& path) {
  return as_text(read_input(path), path);
}

/// The file's extension in lower case, with its dot.
std::string extension_of(const std::filesystem::path& path);

/// Writes to a temporary file, which commit() renames. After an error or Ctrl-C, a file of that
/// name is as it was. "-" is standard output; it, pipes and devices are written directly.
/// A process has one open at a time.
class OutputFile {
 public:
  explicit OutputFile(const std::string& name);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  void write(std::string_view bytes);
  void write(const void* data, std::size_t size) { write({static_cast<const char*>(data), size}); }
  void commit();

  /// Throws if the output is a terminal, which binary data would garble.
  void refuse_terminal() const;

 private:
  void open_temporary();
  [[noreturn]] void fail() const;

  std::string name_;
  std::filesystem::path destination_;
  std::string temporary_;
  std::FILE* stream_ = nullptr;
};

}  // namespace weft
