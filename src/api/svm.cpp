// Shared virtual memory. It is coherent between commands, so maps and migrations only order them.
#include <vector>

#include "api/enqueue.hpp"
#include "api/guard.hpp"
#include "api/memory_flags.hpp"
#include "api/pointer_commands.hpp"

namespace weft {
namespace {

void check_svm_flags(const Context& context, cl_svm_mem_flags flags) {
  constexpr cl_svm_mem_flags access = CL_MEM_READ_WRITE | CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY;
  const bool is_fine = (flags & CL_MEM_SVM_FINE_GRAIN_BUFFER) != 0;
  const bool has_atomics = (flags & CL_MEM_SVM_ATOMICS) != 0;
  require((flags & ~(access | CL_MEM_SVM_FINE_GRAIN_BUFFER | CL_MEM_SVM_ATOMICS)) == 0,
          CL_INVALID_VALUE, "a flag is unknown");
  check_access_flags(flags & access);
  require(is_fine || !has_atomics, CL_INVALID_VALUE, "atomics need fine-grained memory");

  const cl_device_svm_capabilities needed =
      (is_fine ? CL_DEVICE_SVM_FINE_GRAIN_BUFFER : 0) | (has_atomics ? CL_DEVICE_SVM_ATOMICS : 0);
  for (const Ref<LogicalDevice>& device : context.devices()) {
    require((device->svm_capabilities() & needed) == needed, CL_INVALID_VALUE,
            "a device of the context lacks that kind of shared memory");
  }
}

using FreeFunction = void (*)(cl_command_queue queue, cl_uint count, void** pointers,
                              void* user_data);

}  // namespace
}  // namespace weft

using namespace weft;

void* clSVMAlloc(cl_context handle, cl_svm_mem_flags flags, size_t size, cl_uint alignment) {
  return guard(handle, nullptr, [&] {
    Context& context = unwrap(handle);
    check_svm_flags(context, flags);
    return allocate_block(context, {.kind = MemoryKind::shared, .size = size, .is_svm = true},
                          alignment);
  });
}

void clSVMFree(cl_context handle, void* pointer) {
  guard(handle, [&] {
    Context& context = unwrap(handle);
    require(pointer == nullptr || context.shared_memory().free(pointer), CL_INVALID_VALUE,
            "the pointer is not one that clSVMAlloc returned, or has been freed");
  });
}

cl_int clEnqueueSVMFree(cl_command_queue queue, cl_uint count, void** list, FreeFunction function,
                        void* user_data, cl_uint wait_count, const cl_event* wait_list,
                        cl_event* event) {
  return guard(queue, [&] {
    const Enqueue enqueue(queue, wait_count, wait_list, event);
    require((count == 0) == (list == nullptr), CL_INVALID_VALUE,
            "a list and its count must both be given, or neither");
    SharedMemory* const memory = &enqueue.queue().context().shared_memory();
    auto free_all = [=, pointers = std::vector(list, list + count)]() mutable {
      if (function != nullptr) {
        function(queue, count, pointers.data(), user_data);
        return;
      }
      for (const void* const pointer : pointers) {
        memory->free(pointer);
      }
    };
    enqueue.submit(CL_COMMAND_SVM_FREE, host_work(std::move(free_all)));
  });
}

cl_int clEnqueueSVMMemcpy(cl_command_queue queue, cl_bool blocks, void* to, const void* from,
                          size_t size, cl_uint wait_count, const cl_event* wait_list,
                          cl_event* event) {
  return guard(queue, [&] {
    const Enqueue enqueue(queue, wait_count, wait_list, event);
    enqueue.submit(CL_COMMAND_SVM_MEMCPY, copy_pointers(enqueue.queue(), to, from, size), blocks);
  });
}

cl_int clEnqueueSVMMemFill(cl_command_queue queue, void* to, const void* pattern,
                           size_t pattern_size, size_t size, cl_uint wait_count,
                           const cl_event* wait_list, cl_event* event) {
  return guard(queue, [&] {
    const Enqueue enqueue(queue, wait_count, wait_list, event);
    enqueue.submit(CL_COMMAND_SVM_MEMFILL,
                   fill_pointer(enqueue.queue(), to, pattern, pattern_size, size));
  });
}

cl_int clEnqueueSVMMap(cl_command_queue queue, cl_bool blocks, cl_map_flags flags, void* pointer,
                       size_t size, cl_uint wait_count, const cl_event* wait_list,
                       cl_event* event) {
  return guard(queue, [&] {
    const Enqueue enqueue(queue, wait_count, wait_list, event);
    check_map_flags(flags);
    require(size > 0, CL_INVALID_VALUE, "the size is zero");
    checked_pointer(enqueue.queue(), pointer, size);
    enqueue.submit(CL_COMMAND_SVM_MAP, nullptr, blocks);
  });
}

cl_int clEnqueueSVMUnmap(cl_command_queue queue, void* pointer, cl_uint wait_count,
                         const cl_event* wait_list, cl_event* event) {
  return guard(queue, [&] {
    const Enqueue enqueue(queue, wait_count, wait_list, event);
    checked_pointer(enqueue.queue(), pointer, 0);
    enqueue.submit(CL_COMMAND_SVM_UNMAP, nullptr);
  });
}

cl_int clEnqueueSVMMigrateMem(cl_command_queue queue, cl_uint count, const void** pointers,
                              const size_t* sizes, cl_mem_migration_flags flags, cl_uint wait_count,
                              const cl_event* wait_list, cl_event* event) {
  return guard(queue, [&] {
    const Enqueue enqueue(queue, wait_count, wait_list, event);
    require(count > 0 && pointers != nullptr, CL_INVALID_VALUE, "no pointer is given");
    check_migration_flags(flags);
    for (cl_uint index = 0; index < count; ++index) {
      const size_t size = sizes != nullptr ? sizes[index] : 0;
      const Endpoint range = checked_pointer(enqueue.queue(), pointers[index], size);
      require(size == 0 || range.block, CL_INVALID_VALUE, "a range is not in an SVM allocation");
    }
    enqueue.submit(CL_COMMAND_SVM_MIGRATE_MEM, nullptr);
  });
}
