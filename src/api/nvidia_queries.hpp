// The queries of cl_nv_device_attribute_query.
#pragma once

#include "api/query.hpp"
#include "contract/gpu_launch.hpp"
#include "runtime/device.hpp"

namespace weft {

// NVIDIA's runtime answers these four too, and programs ask for them, though no header names them.
inline constexpr cl_device_info device_copy_engines_nv = 0x4007;
inline constexpr cl_device_info device_pci_bus_nv = 0x4008;
inline constexpr cl_device_info device_pci_slot_nv = 0x4009;
inline constexpr cl_device_info device_pci_domain_nv = 0x400A;

inline constexpr Query<NvidiaTraits> nvidia_queries[] = {
    row<cl_uint, &NvidiaTraits::capability_major>(CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV),
    row<cl_uint, &NvidiaTraits::capability_minor>(CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV),
    row<cl_uint, &NvidiaTraits::registers_per_block>(CL_DEVICE_REGISTERS_PER_BLOCK_NV),
    row<cl_uint, warp_size>(CL_DEVICE_WARP_SIZE_NV),
    row<cl_bool, CL_TRUE>(CL_DEVICE_GPU_OVERLAP_NV),
    row<cl_bool, &NvidiaTraits::has_kernel_timeout>(CL_DEVICE_KERNEL_EXEC_TIMEOUT_NV),
    row<cl_bool, &NvidiaTraits::is_integrated>(CL_DEVICE_INTEGRATED_MEMORY_NV),
    row<cl_uint, &NvidiaTraits::copy_engines>(device_copy_engines_nv),
};

inline constexpr Query<PciAddress> nvidia_pci_queries[] = {
    row<cl_uint, &PciAddress::bus>(device_pci_bus_nv),
    row<cl_uint, [](const PciAddress& pci) { return pci.device << 3 | pci.function; }>(
        device_pci_slot_nv),
    row<cl_uint, &PciAddress::domain>(device_pci_domain_nv),
};

}  // namespace weft
