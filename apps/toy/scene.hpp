// Where scenes come from: the program itself, or a user's file.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "common/picture.hpp"

namespace weft::toy {

struct Scene {
  std::string name;
  std::string source;
  std::string build_options;
};

std::vector<std::string> built_in_names();
/// Its source stands alone: the headers that it includes are pasted in.
Scene built_in_scene(const std::string& name);
Picture built_in_golden(const std::string& name);

Scene scene_from_file(const std::filesystem::path& path);

/// A built-in scene's name has neither a dot nor a slash; anything else is a file.
bool names_a_file(const std::string& name);
Scene find_scene(const std::string& name);

}  // namespace weft::toy
