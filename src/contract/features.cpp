// The table of features.
#include "contract/features.hpp"

#include <algorithm>

#include "contract/launch.hpp"

namespace weft {
namespace {

constexpr unsigned bit(DeviceKind device) { return 1U << static_cast<unsigned>(device); }

constexpr unsigned cpu = bit(DeviceKind::cpu);
constexpr unsigned nvidia = bit(DeviceKind::nvidia);
constexpr unsigned all = cpu | nvidia;

struct Row {
  Feature feature;
  unsigned devices;
};

constexpr std::uint32_t version(std::uint32_t major, std::uint32_t minor = 0,
                                std::uint32_t patch = 0) {
  return major << 22 | minor << 12 | patch;
}

constexpr Row api(const char* name, unsigned devices = all, std::uint32_t minor = 0) {
  return {{FeatureKind::api_extension, name, version(1, minor)}, devices};
}

/// Each revision of such an extension may differ from the one before, in its very parameters.
constexpr Row experimental(const char* name, std::uint32_t patch) {
  return {{FeatureKind::api_extension, name, version(0, 9, patch)}, all};
}

constexpr Row language(const char* name, unsigned devices = all, std::uint32_t major = 1) {
  return {{FeatureKind::language_extension, name, version(major)}, devices};
}

constexpr Row optional(const char* name, unsigned devices = all) {
  return {{FeatureKind::language_feature, name, version(3)}, devices};
}

constexpr Row spirv(const char* name) { return {{FeatureKind::spirv_extension, name, 0}, all}; }

// cl_khr_subgroups is left out on purpose. It promises that sub-groups make progress independently
// of one another, and on a CPU they take turns on one thread.
constexpr Row rows[] = {
    language("cl_khr_byte_addressable_store"),
    language("cl_khr_global_int32_base_atomics"),
    language("cl_khr_global_int32_extended_atomics"),
    language("cl_khr_local_int32_base_atomics"),
    language("cl_khr_local_int32_extended_atomics"),
    language("cl_khr_int64_base_atomics"),
    language("cl_khr_int64_extended_atomics"),
    language("cl_khr_fp16"),
    language("cl_khr_fp64"),
    language("cl_khr_3d_image_writes"),
    language("cl_khr_depth_images"),
    language("cl_khr_extended_bit_ops"),
    language("cl_khr_integer_dot_product", all, 2),
    language("cl_khr_kernel_clock"),
    language("cl_khr_subgroup_ballot"),
    language("cl_khr_subgroup_clustered_reduce"),
    language("cl_khr_subgroup_extended_types"),
    language("cl_khr_subgroup_non_uniform_arithmetic"),
    language("cl_khr_subgroup_non_uniform_vote"),
    language("cl_khr_subgroup_rotate"),
    language("cl_khr_subgroup_shuffle"),
    language("cl_khr_subgroup_shuffle_relative"),
    language("cl_ext_float_atomics"),
    language("cl_intel_subgroups"),
    language("cl_intel_subgroups_char"),
    language("cl_intel_subgroups_short"),
    language("cl_intel_subgroups_long"),
    language("cl_intel_required_subgroup_size"),
    language("cl_nv_pragma_unroll", nvidia),

    api("cl_khr_icd"),
    experimental("cl_khr_command_buffer", 8),
    experimental("cl_khr_command_buffer_mutable_dispatch", 5),
    api("cl_khr_create_command_queue"),
    api("cl_khr_device_uuid"),
    api("cl_khr_expect_assume"),
    api("cl_khr_extended_versioning"),
    api("cl_khr_il_program"),
    api("cl_khr_image2d_from_buffer"),
    api("cl_khr_pci_bus_info", nvidia),
    api("cl_khr_priority_hints"),
    api("cl_khr_spirv_linkonce_odr"),
    api("cl_khr_spirv_no_integer_wrap_decoration"),
    api("cl_khr_spirv_queries"),
    api("cl_khr_suggested_local_work_size"),
    {{FeatureKind::api_extension, "cl_ext_buffer_device_address", version(1, 0, 2)}, all},
    api("cl_ext_cxx_for_opencl"),
    api("cl_intel_global_variable_access"),
    api("cl_intel_unified_shared_memory", all, 2),
    api("cl_nv_compiler_options", nvidia),
    api("cl_nv_device_attribute_query", nvidia),

    optional("__opencl_c_int64"),
    optional("__opencl_c_fp16"),
    optional("__opencl_c_fp64"),
    optional("__opencl_c_images"),
    optional("__opencl_c_3d_image_writes"),
    optional("__opencl_c_read_write_images"),
    optional("__opencl_c_atomic_order_acq_rel"),
    optional("__opencl_c_atomic_order_seq_cst"),
    optional("__opencl_c_atomic_scope_device"),
    optional("__opencl_c_atomic_scope_all_devices"),
    optional("__opencl_c_generic_address_space"),
    optional("__opencl_c_program_scope_global_variables"),
    optional("__opencl_c_subgroups"),
    optional("__opencl_c_work_group_collective_functions"),
    optional("__opencl_c_integer_dot_product_input_4x8bit"),
    optional("__opencl_c_integer_dot_product_input_4x8bit_packed"),
    optional("__opencl_c_kernel_clock_scope_device"),
    optional("__opencl_c_kernel_clock_scope_work_group"),
    optional("__opencl_c_kernel_clock_scope_sub_group"),
    optional("__opencl_c_ext_fp16_global_atomic_load_store"),
    optional("__opencl_c_ext_fp16_local_atomic_load_store"),
    optional("__opencl_c_ext_fp16_global_atomic_add"),
    optional("__opencl_c_ext_fp16_local_atomic_add"),
    optional("__opencl_c_ext_fp16_global_atomic_min_max"),
    optional("__opencl_c_ext_fp16_local_atomic_min_max"),
    optional("__opencl_c_ext_fp32_global_atomic_add"),
    optional("__opencl_c_ext_fp32_local_atomic_add"),
    optional("__opencl_c_ext_fp32_global_atomic_min_max"),
    optional("__opencl_c_ext_fp32_local_atomic_min_max"),
    optional("__opencl_c_ext_fp64_global_atomic_add"),
    optional("__opencl_c_ext_fp64_local_atomic_add"),
    optional("__opencl_c_ext_fp64_global_atomic_min_max"),
    optional("__opencl_c_ext_fp64_local_atomic_min_max"),

    {{FeatureKind::spirv_instruction_set, "OpenCL.std", 0}, all},
    spirv("SPV_KHR_bit_instructions"),
    spirv("SPV_KHR_expect_assume"),
    spirv("SPV_KHR_integer_dot_product"),
    spirv("SPV_KHR_linkonce_odr"),
    spirv("SPV_KHR_no_integer_wrap_decoration"),
    spirv("SPV_KHR_non_semantic_info"),
    spirv("SPV_KHR_shader_clock"),
    spirv("SPV_KHR_subgroup_rotate"),
    spirv("SPV_KHR_uniform_group_instructions"),
    spirv("SPV_EXT_relaxed_printf_string_address_space"),
    spirv("SPV_EXT_shader_atomic_float_add"),
    spirv("SPV_EXT_shader_atomic_float_min_max"),
    spirv("SPV_EXT_shader_atomic_float16_add"),
    spirv("SPV_INTEL_bfloat16_conversion"),
    spirv("SPV_INTEL_function_pointers"),
    spirv("SPV_INTEL_global_variable_host_access"),
    spirv("SPV_INTEL_memory_access_aliasing"),
    spirv("SPV_INTEL_subgroups"),
};

struct Capability {
  std::uint32_t number;
  const char* feature = nullptr;  ///< What it needs, if anything.
};

constexpr Capability capabilities[] = {
    {4},                                                           // Addresses
    {5},                                                           // Linkage
    {6},                                                           // Kernel
    {7},                                                           // Vector16
    {8},                                                           // Float16Buffer
    {9, "cl_khr_fp16"},                                            // Float16
    {10, "cl_khr_fp64"},                                           // Float64
    {11},                                                          // Int64
    {12, "cl_khr_int64_base_atomics"},                             // Int64Atomics
    {13, "__opencl_c_images"},                                     // ImageBasic
    {14, "__opencl_c_read_write_images"},                          // ImageReadWrite
    {18, "__opencl_c_subgroups"},                                  // Groups
    {20, "__opencl_c_images"},                                     // LiteralSampler
    {22},                                                          // Int16
    {38, "__opencl_c_generic_address_space"},                      // GenericPointer
    {39},                                                          // Int8
    {43, "__opencl_c_images"},                                     // Sampled1D
    {44, "__opencl_c_images"},                                     // Image1D
    {46, "__opencl_c_images"},                                     // SampledBuffer
    {47, "__opencl_c_images"},                                     // ImageBuffer
    {58, "__opencl_c_subgroups"},                                  // SubgroupDispatch
    {61, "cl_khr_subgroup_non_uniform_vote"},                      // GroupNonUniform
    {62, "cl_khr_subgroup_non_uniform_vote"},                      // GroupNonUniformVote
    {63, "cl_khr_subgroup_non_uniform_arithmetic"},                // GroupNonUniformArithmetic
    {64, "cl_khr_subgroup_ballot"},                                // GroupNonUniformBallot
    {65, "cl_khr_subgroup_shuffle"},                               // GroupNonUniformShuffle
    {66, "cl_khr_subgroup_shuffle_relative"},                      // GroupNonUniformShuffleRelative
    {67, "cl_khr_subgroup_clustered_reduce"},                      // GroupNonUniformClustered
    {71},                                                          // UniformDecoration
    {5055, "cl_khr_kernel_clock"},                                 // ShaderClockKHR
    {5568, "cl_intel_subgroups"},                                  // SubgroupShuffleINTEL
    {5569, "cl_intel_subgroups"},                                  // SubgroupBufferBlockIOINTEL
    {5570, "cl_intel_subgroups"},                                  // SubgroupImageBlockIOINTEL
    {5603},                                                        // FunctionPointersINTEL
    {5612, "__opencl_c_ext_fp32_global_atomic_min_max"},           // AtomicFloat32MinMaxEXT
    {5613, "__opencl_c_ext_fp64_global_atomic_min_max"},           // AtomicFloat64MinMaxEXT
    {5616, "__opencl_c_ext_fp16_global_atomic_min_max"},           // AtomicFloat16MinMaxEXT
    {5629, "cl_khr_expect_assume"},                                // ExpectAssumeKHR
    {5910},                                                        // MemoryAccessAliasingINTEL
    {6017, "__opencl_c_integer_dot_product_input_4x8bit"},         // DotProductInput4x8Bit
    {6018, "__opencl_c_integer_dot_product_input_4x8bit_packed"},  // DotProductInput4x8BitPacked
    {6019, "cl_khr_integer_dot_product"},                          // DotProduct
    {6025, "cl_khr_extended_bit_ops"},                             // BitInstructions
    {6026, "cl_khr_subgroup_rotate"},                              // GroupNonUniformRotateKHR
    {6033, "__opencl_c_ext_fp32_global_atomic_add"},               // AtomicFloat32AddEXT
    {6034, "__opencl_c_ext_fp64_global_atomic_add"},               // AtomicFloat64AddEXT
    {6095, "__opencl_c_ext_fp16_global_atomic_add"},               // AtomicFloat16AddEXT
    {6115},                                                        // BFloat16ConversionINTEL
    {6187},                                                        // GlobalVariableHostAccessINTEL
    {6400},                                                        // GroupUniformArithmeticKHR
};

}  // namespace

std::vector<Feature> features_of(DeviceKind device, FeatureKind kind) {
  std::vector<Feature> found;
  for (const Row& row : rows) {
    if (row.feature.kind == kind && (row.devices & bit(device)) != 0) {
      found.push_back(row.feature);
    }
  }
  return found;
}

bool has_feature(DeviceKind device, std::string_view name) {
  return std::ranges::any_of(rows, [&](const Row& row) {
    return (row.devices & bit(device)) != 0 && name == row.feature.name;
  });
}

std::uint32_t max_group_size_of(DeviceKind device) {
  return device == DeviceKind::cpu ? max_group_size : max_gpu_group_size;
}

std::vector<std::uint32_t> spirv_capabilities_of(DeviceKind device) {
  std::vector<std::uint32_t> found;
  for (const Capability& capability : capabilities) {
    if (capability.feature == nullptr || has_feature(device, capability.feature)) {
      found.push_back(capability.number);
    }
  }
  return found;
}

}  // namespace weft
