// SPIR-V's types as LLVM's.
#pragma once

#include "compiler/spirv/reader.hpp"

namespace weft::spirv {

/// Defines the type that `instruction` declares. Returns false if it declares none.
bool read_type(Reader& reader, const Instruction& instruction);

/// The operands of OpTypeImage that tell OpenCL's images apart.
struct ImageType {
  spv::Dim dimensions;
  bool is_depth;
  bool is_array;
  spv::AccessQualifier access;

  /// Nothing if `type` is not an image.
  static std::optional<ImageType> of(const llvm::Type* type);

  /// Such as "image2d_array_depth".
  std::string name() const;
};

}  // namespace weft::spirv
