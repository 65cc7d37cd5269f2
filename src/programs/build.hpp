// From source, SPIR-V and other modules to a module: clBuildProgram, clCompileProgram and
// clLinkProgram without their objects. Every function here may be called from any thread.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "contract/module.hpp"
#include "contract/variant.hpp"

namespace weft {

using SharedModule = std::shared_ptr<const Module>;

struct BuildResult {
  SharedModule module;  ///< Null if the build failed, for the reason in the log.
  std::string log;
  /// The options were at fault: CL_INVALID_BUILD_OPTIONS, or its like for compiling and linking.
  bool invalid_options = false;
};

/// Gives an executable.
BuildResult build_source(std::string_view source, std::string_view options, DeviceKind device);
BuildResult build_il(std::string_view il, std::span<const SpecializationConstant> constants,
                     std::string_view options, DeviceKind device);
/// For a program made from a binary, of any type.
BuildResult build_module(SharedModule module, std::string_view options, DeviceKind device);
/// For the IR in a binary that another version of Weft wrote.
BuildResult describe_executable(std::string_view ir, DeviceKind device);

/// Gives an object.
BuildResult compile_source(std::string_view source, std::span<const EmbeddedHeader> headers,
                           std::string_view options, DeviceKind device);
BuildResult compile_il(std::string_view il, std::span<const SpecializationConstant> constants,
                       std::string_view options, DeviceKind device);

/// Gives an executable or, with -create-library, a library.
BuildResult link_modules(std::span<const SharedModule> modules, std::string_view options,
                         DeviceKind device);

}  // namespace weft
