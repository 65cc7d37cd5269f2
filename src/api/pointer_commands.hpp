// What SVM and unified shared memory have in common: allocating, copying and filling.
#pragma once

#include <cstddef>
#include <memory>

#include "runtime/queue.hpp"
#include "runtime/transfers.hpp"

namespace weft {

/// Completes `block` with memory, and returns its address.
void* allocate_block(Context& context, SharedBlock block, cl_uint alignment);

/// `size` bytes at `pointer`. If they start in a shared block, they must end in it.
Endpoint checked_pointer(const Queue& queue, const void* pointer, std::size_t size);

std::unique_ptr<Work> copy_pointers(const Queue& queue, void* to, const void* from,
                                    std::size_t size);
std::unique_ptr<Work> fill_pointer(const Queue& queue, void* to, const void* pattern,
                                   std::size_t pattern_size, std::size_t size);

}  // namespace weft
