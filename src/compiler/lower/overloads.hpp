// Makes the overloads of builtins that the library does not spell out.
#pragma once

#include <llvm/IR/Module.h>

#include <optional>
#include <string>

namespace weft {

/// How one overload follows from a simpler one. The library defines element-wise builtins for
/// scalars only, and those that take pointers for the generic address space only.
struct Derivation {
  std::string symbol;  ///< Of the simpler overload, which may itself be derived.
  llvm::FunctionType* type = nullptr;
  bool per_component = false;
};

/// Says whether the library defines exactly this symbol.
using HasSymbol = llvm::function_ref<bool(llvm::StringRef)>;

/// Nothing if no chain of derivations leads from `symbol` to the library.
std::optional<Derivation> derive_overload(llvm::StringRef symbol, llvm::FunctionType* type,
                                          HasSymbol has_symbol);

/// Gives `overload` a body that calls the simpler one.
void define_overload(llvm::Function& overload, const Derivation& derivation);

}  // namespace weft
