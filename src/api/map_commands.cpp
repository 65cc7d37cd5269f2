// Commands that map memory objects, unmap them and migrate them.
//
// A map is the object's copy in the host's space, so on the CPU it moves nothing.
#include "api/enqueue.hpp"
#include "api/guard.hpp"
#include "api/memory_flags.hpp"
#include "api/regions.hpp"

namespace weft {
namespace {

void* map(const Enqueue& enqueue, cl_command_type type, Memory& memory, const Block& block,
          cl_map_flags flags, bool blocks) {
  check_map_flags(flags);
  const bool writes = (flags & (CL_MAP_WRITE | CL_MAP_WRITE_INVALIDATE_REGION)) != 0;
  if ((flags & CL_MAP_READ) != 0) {
    require_host_may_read(memory);
  }
  if (writes) {
    require_host_may_write(memory);
  }

  const ByteRange bytes = block.spanned();
  const bool has_gaps = bytes.size() != volume(block.extent);
  const bool discards = flags == CL_MAP_WRITE_INVALIDATE_REGION && !has_gaps;
  void* const pointer = pointer_to(memory.place(host_space).address + bytes.begin);
  const MemoryUse use{memory, memory.in_storage(bytes),
                      discards ? Access::overwrite : Access::read};
  enqueue.submit(type, migration_work({use}, host_space), blocks);

  // Programs that give no flags expect to write as well as read.
  memory.add_mapping({pointer, bytes, writes || flags == 0});
  return pointer;
}

}  // namespace
}  // namespace weft

using namespace weft;

void* clEnqueueMapBuffer(cl_command_queue queue, cl_mem handle, cl_bool blocks, cl_map_flags flags,
                         size_t offset, size_t size, cl_uint wait_count, const cl_event* wait_list,
                         cl_event* event, cl_int* error) {
  return guard(queue, error, [&] {
    const Enqueue enqueue(queue, wait_count, wait_list, event);
    Memory& buffer = enqueue.buffer(handle);
    require(checked_range(buffer, offset, size).size() > 0, CL_INVALID_VALUE, "the size is zero");
    const Block block = Block::in_rows({offset, 0, 0}, {size, 1, 1}, 0, 0);
    return map(enqueue, CL_COMMAND_MAP_BUFFER, buffer, block, flags, blocks);
  });
}

void* clEnqueueMapImage(cl_command_queue queue, cl_mem handle, cl_bool blocks, cl_map_flags flags,
                        const size_t* origin, const size_t* region, size_t* row_pitch,
                        size_t* slice_pitch, cl_uint wait_count, const cl_event* wait_list,
                        cl_event* event, cl_int* error) {
  return guard(queue, error, [&] {
    const Enqueue enqueue(queue, wait_count, wait_list, event);
    Memory& image = enqueue.image(handle);
    const Block block = Block::in_image(image, read_triple(origin), read_region(region));
    const ImageLayout& layout = image.image();
    require(row_pitch != nullptr && (slice_pitch != nullptr || layout.reported_slice_pitch() == 0),
            CL_INVALID_VALUE, "there is no room for the pitches");
    *row_pitch = layout.row_pitch;
    if (slice_pitch != nullptr) {
      *slice_pitch = layout.reported_slice_pitch();
    }
    return map(enqueue, CL_COMMAND_MAP_IMAGE, image, block, flags, blocks);
  });
}

cl_int clEnqueueUnmapMemObject(cl_command_queue queue, cl_mem handle, void* pointer,
                               cl_uint wait_count, const cl_event* wait_list, cl_event* event) {
  return guard(queue, [&] {
    const Enqueue enqueue(queue, wait_count, wait_list, event);
    Memory& memory = enqueue.memory(handle);
    const std::optional<Mapping> mapping = memory.take_mapping(pointer);
    require(mapping.has_value(), CL_INVALID_VALUE, "the pointer is not one that a map returned");

    std::vector<MemoryUse> written;
    if (mapping->writes) {
      written.push_back({memory, memory.in_storage(mapping->bytes), Access::write});
    }
    enqueue.submit(CL_COMMAND_UNMAP_MEM_OBJECT, migration_work(std::move(written), host_space));
  });
}

cl_int clEnqueueMigrateMemObjects(cl_command_queue queue, cl_uint count, const cl_mem* handles,
                                  cl_mem_migration_flags flags, cl_uint wait_count,
                                  const cl_event* wait_list, cl_event* event) {
  return guard(queue, [&] {
    const Enqueue enqueue(queue, wait_count, wait_list, event);
    require(count > 0 && handles != nullptr, CL_INVALID_VALUE, "no memory object is given");
    check_migration_flags(flags);

    const Space space = (flags & CL_MIGRATE_MEM_OBJECT_HOST) ? host_space : enqueue.queue().space();
    const bool discards = (flags & CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED) != 0;
    std::vector<MemoryUse> uses;
    for (const cl_mem handle : std::span(handles, count)) {
      Memory& memory = enqueue.memory(handle);
      memory.place(space);  // Allocates, so that failure is reported now.
      uses.push_back({memory, memory.in_storage(), discards ? Access::overwrite : Access::read});
    }
    enqueue.submit(CL_COMMAND_MIGRATE_MEM_OBJECTS, migration_work(std::move(uses), space));
  });
}
