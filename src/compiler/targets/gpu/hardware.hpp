// What the passes of this folder need to know of one make of GPU.
#pragma once

#include <llvm/IR/Intrinsics.h>

#include <array>
#include <cstdint>

namespace weft::gpu {

struct Hardware {
  using Intrinsic = llvm::Intrinsic::ID;

  // These take nothing and give an i32, in x, y and z.
  std::array<Intrinsic, 3> thread_id;
  std::array<Intrinsic, 3> block_size;
  std::array<Intrinsic, 3> block_id;

  // A set of a warp's lanes is an i32 mask.
  Intrinsic lane_id;
  Intrinsic active_lanes;  ///< Those that happen to run together.
  Intrinsic ballot;        ///< Takes the lanes that vote, and a condition.
  Intrinsic warp_barrier;  ///< Takes the lanes that meet.

  // A register has 32 bits, and a multiprocessor shares its own among the blocks that it holds.
  std::uint32_t most_registers;  ///< Of a thread.
  std::uint32_t register_unit;   ///< A thread gets a multiple of this.
  std::uint32_t multiprocessor_registers;
  std::uint32_t multiprocessor_threads;
  std::uint32_t multiprocessor_blocks;
  std::uint32_t multiprocessor_local_bytes;
  std::uint32_t schedulers;  ///< Of a multiprocessor. Each has its own warps and registers.

  bool copies_asynchronously;
};

}  // namespace weft::gpu
