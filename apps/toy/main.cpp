// weft-toy: draws pictures from kernels in the manner of shader toys.
#include <cstdio>

#include "toy/commands.hpp"
#include "toy/scene.hpp"

namespace weft::toy {
namespace {

/// Each scene's first line is a comment that describes it.
int list_scenes() {
  for (const std::string& name : built_in_names()) {
    const std::string source = built_in_scene(name).source;
    const std::string comment = source.substr(0, source.find('\n'));
    std::printf("%-16s %s\n", name.c_str(), comment.substr(comment.find(' ') + 1).c_str());
  }
  return 0;
}

void define_source(Command& command) {
  const auto name = std::make_shared<std::string>();
  command.text("SCENE", "SCENE", *name, "A built-in scene").required().one_of(built_in_names());
  command.action = [name] {
    std::fputs(built_in_scene(*name).source.c_str(), stdout);
    return 0;
  };
}

}  // namespace
}  // namespace weft::toy

int main(int argc, char** argv) {
  using namespace weft::toy;
  weft::Command program{.name = "weft-toy", .summary = "Draw shader toys with OpenCL"};
  program.subcommand("list", "List the built-in scenes").action = list_scenes;
  define_render(program.subcommand("render", "Draw a scene"));
  define_animate(program.subcommand("animate", "Draw a scene as time passes"));
  define_check(program.subcommand("check", "Compare scenes with their golden images"));
  define_source(program.subcommand("source", "Print a built-in scene, to start your own from"));
  return weft::run_program(program, argc, argv);
}
