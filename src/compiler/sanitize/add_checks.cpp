#include "compiler/sanitize/add_checks.hpp"

#include "compiler/sanitize/check_accesses.hpp"
#include "compiler/sanitize/check_synchronization.hpp"
#include "compiler/sanitize/hooks.hpp"
#include "compiler/sanitize/markers.hpp"
#include "contract/wire.hpp"

namespace weft {
namespace {

using namespace llvm;

constexpr StringLiteral tables_flag = "weft.checks";

}  // namespace

void add_checks(Function& kernel, const Job& job) {
  CheckTables tables{.sub_group_size = job.sub_group_size()};
  remove_markers(kernel, Marker::keep_whole);

  // Each pass finds its work before the other has added accesses and branches of its own.
  const SmallVector<Instruction*> accesses = accesses_to_check(kernel);
  Hooks hooks(kernel, tables);
  check_synchronization(kernel, hooks);
  check_accesses(accesses, kernel, job.signature, hooks);

  kernel.getParent()->addModuleFlag(Module::Error, tables_flag,
                                    MDString::get(kernel.getContext(), wire::encode(tables)));
}

CheckTables check_tables(const Module& module) {
  const auto* bytes = cast_or_null<MDString>(module.getModuleFlag(tables_flag));
  return bytes ? *wire::decode<CheckTables>(bytes->getString()) : CheckTables{};
}

}  // namespace weft
