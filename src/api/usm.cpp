// cl_intel_unified_shared_memory.
#include <bit>
#include <string>

#include "api/enqueue.hpp"
#include "api/guard.hpp"
#include "api/memory_flags.hpp"
#include "api/pointer_commands.hpp"
#include "api/properties.hpp"
#include "api/query.hpp"
#include "runtime/scheduler.hpp"

namespace weft {
namespace {

cl_mem_alloc_flags_intel checked_allocation_flags(const cl_mem_properties_intel* list,
                                                  MemoryKind kind) {
  constexpr cl_mem_alloc_flags_intel placements =
      CL_MEM_ALLOC_INITIAL_PLACEMENT_DEVICE_INTEL | CL_MEM_ALLOC_INITIAL_PLACEMENT_HOST_INTEL;
  const PropertyList<cl_mem_properties_intel> properties(list, {CL_MEM_ALLOC_FLAGS_INTEL},
                                                         CL_INVALID_PROPERTY);
  const cl_mem_alloc_flags_intel flags = properties.find(CL_MEM_ALLOC_FLAGS_INTEL).value_or(0);
  require((flags & ~(placements | CL_MEM_ALLOC_WRITE_COMBINED_INTEL)) == 0, CL_INVALID_PROPERTY,
          "a flag is unknown");
  require(std::popcount(flags & placements) <= (kind == MemoryKind::shared ? 1 : 0),
          CL_INVALID_PROPERTY, "only shared memory has an initial placement, and only one");
  return flags;
}

void* allocate(Context& context, MemoryKind kind, LogicalDevice* device,
               const cl_mem_properties_intel* properties, size_t size, cl_uint alignment) {
  require(device == nullptr || context.contains(*device), CL_INVALID_DEVICE,
          "the device is not in the context");
  const cl_mem_alloc_flags_intel flags = checked_allocation_flags(properties, kind);
  try {
    return allocate_block(context, {.device = device, .kind = kind, .size = size, .flags = flags},
                          alignment);
  } catch (const Error& error) {
    // The extension has another code for memory that has run out.
    fail(error.code() == CL_MEM_OBJECT_ALLOCATION_FAILURE ? CL_OUT_OF_RESOURCES : error.code(),
         std::string(error.what()));
  }
}

/// Null if `pointer` is not in an allocation of this extension's.
std::shared_ptr<const SharedBlock> find_block(Context& context, const void* pointer) {
  const std::shared_ptr<const SharedBlock> block = context.shared_memory().find(pointer);
  return block && !block->is_svm ? block : nullptr;
}

void free_block(Context& context, const void* pointer) {
  require(
      pointer == nullptr || (find_block(context, pointer) && context.shared_memory().free(pointer)),
      CL_INVALID_VALUE, "the pointer is not the start of an allocation, or has been freed");
}

cl_unified_shared_memory_type_intel type_of(const SharedBlock& block) {
  switch (block.kind) {
    case MemoryKind::device: return CL_MEM_TYPE_DEVICE_INTEL;
    case MemoryKind::host: return CL_MEM_TYPE_HOST_INTEL;
    case MemoryKind::shared: return CL_MEM_TYPE_SHARED_INTEL;
    default: return CL_MEM_TYPE_UNKNOWN_INTEL;
  }
}

constexpr Query<SharedBlock> allocation_queries[] = {
    row<cl_unified_shared_memory_type_intel, type_of>(CL_MEM_ALLOC_TYPE_INTEL),
    row<void*, [](const SharedBlock& block) { return pointer_to(block.address); }>(
        CL_MEM_ALLOC_BASE_PTR_INTEL),
    row<size_t, &SharedBlock::size>(CL_MEM_ALLOC_SIZE_INTEL),
    row<cl_device_id, [](const SharedBlock& block) { return block.device.get(); }>(
        CL_MEM_ALLOC_DEVICE_INTEL),
    row<cl_mem_alloc_flags_intel, &SharedBlock::flags>(CL_MEM_ALLOC_FLAGS_INTEL),
};

}  // namespace
}  // namespace weft

using namespace weft;

void* clHostMemAllocINTEL(cl_context context, const cl_mem_properties_intel* properties,
                          size_t size, cl_uint alignment, cl_int* error) {
  return guard(context, error, [&] {
    return allocate(unwrap(context), MemoryKind::host, nullptr, properties, size, alignment);
  });
}

void* clDeviceMemAllocINTEL(cl_context handle, cl_device_id device,
                            const cl_mem_properties_intel* properties, size_t size,
                            cl_uint alignment, cl_int* error) {
  return guard(handle, error, [&] {
    Context& context = unwrap(handle);
    return allocate(context, MemoryKind::device, &unwrap(device), properties, size, alignment);
  });
}

void* clSharedMemAllocINTEL(cl_context handle, cl_device_id device,
                            const cl_mem_properties_intel* properties, size_t size,
                            cl_uint alignment, cl_int* error) {
  return guard(handle, error, [&] {
    Context& context = unwrap(handle);
    LogicalDevice* const owner = device != nullptr ? &unwrap(device) : nullptr;
    return allocate(context, MemoryKind::shared, owner, properties, size, alignment);
  });
}

cl_int clMemFreeINTEL(cl_context context, void* pointer) {
  return guard(context, [&] { free_block(unwrap(context), pointer); });
}

cl_int clMemBlockingFreeINTEL(cl_context handle, void* pointer) {
  return guard(handle, [&] {
    Context& context = unwrap(handle);
    if (pointer != nullptr) {
      scheduler().finish(context);  // Any kernel may reach it through a pointer in memory.
    }
    free_block(context, pointer);
  });
}

cl_int clGetMemAllocInfoINTEL(cl_context context, const void* pointer, cl_mem_info_intel name,
                              size_t size, void* value, size_t* size_ret) {
  return guard(context, [&] {
    const auto block = find_block(unwrap(context), pointer);
    const SharedBlock unknown{.kind = MemoryKind::pageable};
    answer(allocation_queries, block ? *block : unknown, name, {size, value, size_ret});
  });
}

cl_int clEnqueueMemcpyINTEL(cl_command_queue queue, cl_bool blocks, void* to, const void* from,
                            size_t size, cl_uint wait_count, const cl_event* wait_list,
                            cl_event* event) {
  return guard(queue, [&] {
    const Enqueue enqueue(queue, wait_count, wait_list, event);
    enqueue.submit(CL_COMMAND_MEMCPY_INTEL, copy_pointers(enqueue.queue(), to, from, size), blocks);
  });
}

cl_int clEnqueueMemFillINTEL(cl_command_queue queue, void* to, const void* pattern,
                             size_t pattern_size, size_t size, cl_uint wait_count,
                             const cl_event* wait_list, cl_event* event) {
  return guard(queue, [&] {
    const Enqueue enqueue(queue, wait_count, wait_list, event);
    enqueue.submit(CL_COMMAND_MEMFILL_INTEL,
                   fill_pointer(enqueue.queue(), to, pattern, pattern_size, size));
  });
}

cl_int clEnqueueMemsetINTEL(cl_command_queue queue, void* to, cl_int value, size_t size,
                            cl_uint wait_count, const cl_event* wait_list, cl_event* event) {
  const auto byte = static_cast<cl_uchar>(value);
  return clEnqueueMemFillINTEL(queue, to, &byte, 1, size, wait_count, wait_list, event);
}

cl_int clEnqueueMigrateMemINTEL(cl_command_queue queue, const void* pointer, size_t size,
                                cl_mem_migration_flags flags, cl_uint wait_count,
                                const cl_event* wait_list, cl_event* event) {
  return guard(queue, [&] {
    const Enqueue enqueue(queue, wait_count, wait_list, event);
    check_migration_flags(flags);
    checked_pointer(enqueue.queue(), pointer, size);
    enqueue.submit(CL_COMMAND_MIGRATEMEM_INTEL, nullptr);
  });
}

cl_int clEnqueueMemAdviseINTEL(cl_command_queue queue, const void* pointer, size_t size,
                               cl_mem_advice_intel advice, cl_uint wait_count,
                               const cl_event* wait_list, cl_event* event) {
  return guard(queue, [&] {
    const Enqueue enqueue(queue, wait_count, wait_list, event);
    require(advice == 0, CL_INVALID_VALUE, "the extension defines no advice");
    checked_pointer(enqueue.queue(), pointer, size);
    enqueue.submit(CL_COMMAND_MEMADVISE_INTEL, nullptr);
  });
}
