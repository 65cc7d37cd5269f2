// The table through which the ICD loader calls Weft.
#pragma once

namespace weft {

/// Never freed. Every handle starts with a pointer to it.
const void* make_dispatch_table();

}  // namespace weft
