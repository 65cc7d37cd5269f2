"""Whole modules: specialisation, linkage, control flow, kernel arguments, and refusals."""

import ctypes

import numpy as np
import pyopencl as cl
import pytest
from numpy.testing import assert_array_equal

import harness
from api.apikit import extension
from spirv_kit import assemble, kernel, kernel_of, load, module_text, program_of, store

OUT = {"out": "global_int"}
STORE_ID = "%narrow = OpUConvert %int %id" + store("narrow", "int", "out")
CLOCKS = 'OpCapability ShaderClockKHR OpExtension "SPV_KHR_shader_clock"'

# The queries of cl_khr_spirv_queries, for which PyOpenCL has no names.
SPIRV_EXTENSIONS, SPIRV_CAPABILITIES = 0x12BA, 0x12BB


def device_info(device, query):
    answer, size = ctypes.create_string_buffer(4096), ctypes.c_size_t()
    status = harness.api("clGetDeviceInfo", device.device, query, 4096, answer, ctypes.byref(size))
    assert status == 0
    return answer.raw[: size.value]


def run(device, built, *arguments, size=8, group=None):
    return device.call(built, size, group, np.zeros(size, np.int32), *arguments)[0]


@pytest.mark.parametrize("version", ["1.0", "1.1", "1.2", "1.3", "1.4", "1.5", "1.6"])
def test_every_version_is_read(device, version):
    il = assemble(module_text(STORE_ID, OUT), version)
    assert_array_equal(run(device, kernel_of(device, il)), range(8))


def test_a_module_may_have_the_other_byte_order(cpu):
    il = np.frombuffer(assemble(module_text(STORE_ID, OUT)), np.uint32).byteswap().tobytes()
    assert_array_equal(run(cpu, kernel_of(cpu, il)), range(8))


def test_each_advertised_capability_and_extension_may_be_declared(cpu):
    """The loop has no merge instruction, which only a shader would need."""
    capabilities = np.frombuffer(device_info(cpu, SPIRV_CAPABILITIES), np.uint32)
    addresses = np.frombuffer(device_info(cpu, SPIRV_EXTENSIONS), np.uintp)
    assert len(capabilities) > 40 and len(addresses) > 10
    assert 71 in capabilities, "SPIR-V 1.6 requires UniformDecoration"
    needs = " ".join(f"OpCapability !{number}" for number in capabilities)
    needs += "".join(f' OpExtension "{ctypes.string_at(int(at)).decode()}"' for at in addresses)
    body = """OpBranch %loop
              %loop = OpLabel
              %turn = OpPhi %int %int_0 %entry %next %loop
              %next = OpIAdd %int %turn %int_1
              %goes_on = OpULessThan %bool %next %int_5
              OpBranchConditional %goes_on %loop %done
              %done = OpLabel"""
    assert run(cpu, kernel(cpu, body + store("next", "int", "out"), OUT, needs=needs))[0] == 5


@pytest.mark.parametrize("scope", [1, 2, 3], ids=["device", "work-group", "sub-group"])
def test_the_clock_is_read_at_every_scope(device, scope):
    body = f"%now = OpReadClockKHR %long %int_{scope}" + store("now", "long", "out")
    built = kernel(device, body, {"out": "global_long"}, needs=CLOCKS)
    first, second = (device.call(built, 1, None, np.zeros(1, np.uint64))[0][0] for _ in range(2))
    assert 0 < first <= second


def specialised(device, values):
    """Stores `enabled ? count + 1 : (int)scale`, by way of an array of count + 1 elements."""
    text = module_text(
        """%table = OpVariable %table_pointer Function %zeros
           %last = OpInBoundsAccessChain %private_int %table %count
           OpStore %last %length
           %read = OpLoad %int %last
           %scaled = OpConvertFToS %int %scale
           %chosen = OpSelect %int %enabled %read %scaled"""
        + store("chosen", "int", "out"),
        OUT,
        notes="OpDecorate %count SpecId 1 OpDecorate %enabled SpecId 2 OpDecorate %scale SpecId 3",
        declarations="""%count = OpSpecConstant %int 3
            %enabled = OpSpecConstantTrue %bool
            %scale = OpSpecConstant %double 2.5
            %length = OpSpecConstantOp %int IAdd %count %int_1
            %array = OpTypeArray %int %length
            %table_pointer = OpTypePointer Function %array
            %zeros = OpConstantNull %array""",
    )
    program = program_of(device, assemble(text))
    for id, value in values.items():
        size, address = ctypes.sizeof(value), ctypes.byref(value)
        assert harness.api("clSetProgramSpecializationConstant", program, id, size, address) == 0
    return run(device, cl.Program(program).build().k)[0]


def test_specialisation_constants_have_defaults_and_take_values(device):
    assert specialised(device, {}) == 4
    assert specialised(device, {1: ctypes.c_int(40)}) == 41
    assert specialised(device, {2: ctypes.c_byte(0)}) == 2
    assert specialised(device, {2: ctypes.c_byte(0), 3: ctypes.c_double(-1e6)}) == -(10**6)


@pytest.mark.parametrize(("operation", "expected"), [("FRem", -1), ("FMod", 2)])
def test_a_specialisation_constant_may_be_a_remainder_of_floats(device, operation, expected):
    declarations = f"""%dividend = OpSpecConstant %float -7
        %rest = OpSpecConstantOp %float {operation} %dividend %float_3"""
    body = "%whole = OpConvertFToS %int %rest" + store("whole", "int", "out")
    assert run(device, kernel(device, body, OUT, declarations=declarations))[0] == expected


def test_a_large_array_starts_as_zeros(cpu):
    body = """%table = OpVariable %table_pointer Function %zeros
              %own = OpInBoundsAccessChain %private_int %table %id
              OpStore %own %int_9
              %third = OpInBoundsAccessChain %private_int %table %int_2
              %read = OpLoad %int %third"""
    declarations = """%array = OpTypeArray %int %int_1000000
        %table_pointer = OpTypePointer Function %array
        %zeros = OpConstantNull %array"""
    built = kernel(cpu, body + store("read", "int", "out"), OUT, declarations=declarations)
    assert_array_equal(run(cpu, built, size=4, group=1), [0, 0, 9, 0])


def test_a_volatile_parameter_is_volatile_through_an_access_chain(tmp_path):
    text = module_text(STORE_ID, OUT, notes="OpDecorate %out Volatile")
    (tmp_path / "k.spv").write_bytes(assemble(text))
    compiler = harness.BUILD / "lib/weft/weft-compiler"
    ir = harness.run(compiler, tmp_path / "k.spv", "--emit=program").stdout
    assert "store volatile i32" in ir


def test_a_phi_takes_several_edges_from_one_switch(device):
    body = """OpSwitch %id %other 1 %merge 2 %merge 0x100000003 %merge
              %other = OpLabel
              OpBranchConditional %yes %merge %merge
              %merge = OpLabel
              %chosen = OpPhi %int %int_7 %entry %int_9 %other"""
    built = kernel(
        device,
        body + store("chosen", "int", "out"),
        OUT,
        declarations="%yes = OpConstantTrue %bool",
    )
    assert_array_equal(run(device, built), [9, 7, 7, 9, 9, 9, 9, 9])


def test_a_struct_argument_arrives_by_value(device):
    body = """%tag = OpCompositeExtract %char %given 0
              %wide = OpSConvert %int %tag
              %count = OpCompositeExtract %int %given 1
              %sum = OpIAdd %int %wide %count"""
    record = "%record = OpTypeStruct %char %int"
    built = kernel(
        device, body + store("sum", "int", "out"), {**OUT, "given": "record"}, declarations=record
    )
    assert run(device, built, np.array([-2, 0, 0, 0, 100, 0, 0, 0], np.int8).tobytes())[0] == 98


def test_a_packed_struct_has_no_padding(device):
    body = """%field = OpInBoundsPtrAccessChain %global_int %records %id %int_1
              %count = OpLoad %int %field Aligned 1"""
    built = kernel(
        device,
        body + store("count", "int", "out"),
        {**OUT, "records": "pointer"},
        notes="OpDecorate %record CPacked",
        declarations="""%record = OpTypeStruct %char %int
            %pointer = OpTypePointer CrossWorkgroup %record""",
    )
    records = np.array([(1, 1000 * i) for i in range(8)], "i1, i4")
    assert_array_equal(run(device, built, records), records["f1"])


def test_a_variable_may_start_as_the_address_of_another(device):
    built = kernel(
        device,
        "%address = OpLoad %global_int %pointer %value = OpLoad %int %address"
        + store("value", "int", "out"),
        OUT,
        declarations="""%array = OpTypeArray %int %int_2
            %array_pointer = OpTypePointer CrossWorkgroup %array
            %numbers = OpConstantComposite %array %int_5 %int_6
            %table = OpVariable %array_pointer CrossWorkgroup %numbers
            %second = OpSpecConstantOp %global_int InBoundsAccessChain %table %int_1
            %pointer = OpVariable %global_global_int CrossWorkgroup %second""",
        uses="%pointer %table",
    )
    assert run(device, built)[0] == 6


def test_a_built_in_variable_may_be_read_through_its_address(device):
    body = """%at = OpInBoundsAccessChain %input_long %ids %int_0
              %x = OpLoad %long %at
              %narrow = OpUConvert %int %x"""
    assert_array_equal(
        run(device, kernel(device, body + store("narrow", "int", "out"), OUT)), range(8)
    )


def test_image_formats_are_numbered_from_zero(device):
    body = """%order = OpImageQueryOrder %int %image
              %format = OpImageQueryFormat %int %image
              %hundreds = OpIMul %int %order %int_100
              %both = OpIAdd %int %hundreds %format"""
    built = kernel(
        device,
        body + store("both", "int", "out"),
        {**OUT, "image": "picture"},
        needs="OpCapability ImageBasic",
        declarations="%picture = OpTypeImage %void 2D 0 0 0 0 Unknown ReadOnly",
    )
    format = cl.ImageFormat(cl.channel_order.RGBA, cl.channel_type.FLOAT)
    image = cl.Image(device.context, cl.mem_flags.READ_ONLY, format, (4, 4))
    rgba, float = 5, 14
    assert run(device, built, image)[0] == 100 * rgba + float


def test_a_required_group_size_is_reported_and_used(device):
    built = kernel(device, STORE_ID, OUT, notes="OpExecutionMode %k LocalSize 4 1 1")
    query = cl.kernel_work_group_info.COMPILE_WORK_GROUP_SIZE
    assert built.get_work_group_info(query, device.device) == [4, 1, 1]
    assert built.attributes == ""  # The specification reserves them for source.
    assert_array_equal(run(device, built, group=4), range(8))


@pytest.mark.parametrize("mode", ["Mode %k SubgroupsPerWorkgroup 3", "ModeId %k !37 %three"])
def test_a_required_count_of_sub_groups_is_reported_and_held_to(device, mode):
    built = kernel(
        device,
        "%count = OpLoad %int %sub_groups" + store("count", "int", "out"),
        OUT,
        notes=f"OpExecution{mode} OpDecorate %sub_groups BuiltIn NumSubgroups",
        declarations="%three = OpSpecConstant %int 3 %sub_groups = OpVariable %input_int Input",
    )
    query = cl.kernel_sub_group_info
    assert built.get_sub_group_info(device.device, query.COMPILE_NUM_SUB_GROUPS) == 3
    lanes = built.get_sub_group_info(device.device, query.MAX_SUB_GROUP_SIZE_FOR_NDRANGE, (64,))
    assert set(run(device, built, size=6 * lanes)) == {3}
    assert set(run(device, built, size=2 * lanes + 1, group=2 * lanes + 1)) == {3}
    for group in (2 * lanes, 3 * lanes + 1):
        with harness.raises(cl.status_code.INVALID_WORK_GROUP_SIZE):
            run(device, built, size=group, group=group)


def test_a_variable_is_found_by_the_name_that_the_module_gives_the_host(cpu):
    text = module_text(
        "%x = OpLoad %int %variable" + store("x", "int", "out"),
        OUT,
        notes='OpDecorate %variable !6147 !2 "_Z1v"',
        declarations="%variable = OpVariable %global_int CrossWorkgroup",
    )
    built, value = kernel_of(cpu, assemble(text)), ctypes.c_int(42)
    name = ctypes.create_string_buffer(b"_Z1v")
    write = extension(cpu.device, "clEnqueueWriteGlobalVariableINTEL")
    place = (cpu.queue, built.program, ctypes.addressof(name))
    assert write(*place, 1, 4, 0, ctypes.addressof(value), 0, 0, 0) == 0
    assert run(cpu, built)[0] == 42


def test_products_stay_unfused_when_contraction_is_off(device):
    body = (
        load("x", "float", "io")
        + """
        %square = OpFMul %float %x %x
        %error = OpFSub %float %square %float_1"""
        + store("error", "float", "io")
    )
    built = kernel(device, body, {"io": "global_float"}, notes="OpExecutionMode %k ContractionOff")
    x = np.full(8, 1 + 2.0**-13, np.float32)
    assert_array_equal(device.call(built, 8, None, x)[0], x * x - np.float32(1))


@pytest.mark.filterwarnings("ignore:Pre-build attribute access")
def test_an_import_links_with_a_function_from_source(device):
    text = module_text(
        "%narrow = OpUConvert %int %id %result = OpFunctionCall %int %triple %narrow"
        + store("result", "int", "out"),
        OUT,
        notes='OpDecorate %triple LinkageAttributes "triple" Import',
        declarations="%unary = OpTypeFunction %int %int",
        functions="""%triple = OpFunction %int None %unary
            %x = OpFunctionParameter %int
            OpFunctionEnd""",
    )
    parts = [
        cl.Program(program_of(device, assemble(text))).compile(),
        cl.Program(device.context, "int triple(int x) { return 3 * x; }").compile(),
    ]
    assert_array_equal(run(device, cl.link_program(device.context, parts).k), range(0, 24, 3))


def changed(old, new):
    return module_text(STORE_ID, OUT).replace(old, new)


def declaring(declarations, **parts):
    return module_text("", OUT, declarations=declarations, **parts)


def doubled_constant(levels):
    """A few words that spell out an initial value of 4 << levels bytes."""
    lines = ["%t0 = OpTypeArray %int %int_1 %c0 = OpConstantComposite %t0 %int_7"]
    for n in range(levels):
        lines.append(f"%t{n + 1} = OpTypeArray %t{n} %int_2")
        lines.append(f"%c{n + 1} = OpConstantComposite %t{n + 1} %c{n} %c{n}")
    lines.append(f"%pointer = OpTypePointer CrossWorkgroup %t{levels}")
    return "\n".join([*lines, f"%huge = OpVariable %pointer CrossWorkgroup %c{levels}"])


REFUSED = {
    "32-bit": (changed("Physical64", "Physical32"), "Physical64"),
    "operand": (changed("OpUConvert %int %id", "OpFAdd %int %id %id"), "FAdd"),
    "undefined": (changed("%id = OpComposite", "%other = OpComposite"), "has not been defined"),
    "twice": (changed("%narrow = ", "%id = "), "defined twice"),
    "no return": (changed("OpReturn", ""), "no branch or return"),
    "after return": (changed("OpReturn", "OpReturn OpStore %out %int_1"), "outside any block"),
    "store": (changed("%narrow_to %narrow", "%narrow_to %id"), "another type"),
    "dominance": (
        module_text(
            """OpSwitch %id %end 1 %one
               %one = OpLabel %x = OpUConvert %int %id OpBranch %end
               %end = OpLabel OpStore %out %x""",
            OUT,
        ),
        "does not dominate",
    ),
    "unknown": (module_text("OpNop !0x1ffff", OUT), "instruction 65535 is not supported"),
    "bfloat16": (declaring("OpNop !0x40016 %brain !16 !0"), "encoding"),
    "deep type": (
        declaring(
            "%t0 = OpTypeStruct %int "
            + " ".join(f"%t{n + 1} = OpTypeStruct %t{n}" for n in range(2000))
        ),
        "nest",
    ),
    "built-in": (changed("GlobalInvocationId", "LocalInvocationIndex"), "wrong type"),
    "argument": (module_text("", {"p": "private_int"}), "the host cannot give"),
    "constant": (declaring("%bad = OpSpecConstantOp %int IAdd %int_1 %float_1"), "wrong types"),
    "comparison": (declaring("%bad = OpSpecConstantOp %bool IEqual %int_1 %long_1"), "wrong types"),
    "pipe": (
        declaring("%pipe = OpTypePipe ReadOnly", needs="OpCapability Pipes"),
        "OpTypePipe is not supported",
    ),
    "clock": (module_text("%now = OpReadClockKHR %int %int_1", OUT, needs=CLOCKS), "clock's value"),
    "image offset": (
        module_text(
            "%texel = OpImageRead %float4 %image %at ConstOffset %at",
            {"image": "picture"},
            needs="OpCapability ImageBasic",
            declarations="""%picture = OpTypeImage %void 2D 0 0 0 0 Unknown ReadOnly
                %at = OpConstantComposite %int2 %int_1 %int_1""",
        ),
        "ffset",
    ),
    "huge constant": (
        module_text(
            "%first = OpBitcast %global_int %huge OpCopyMemory %out %first",
            OUT,
            declarations=doubled_constant(36),
            uses="%huge",
        ),
        "256 MiB",
    ),
    "huge value": (
        module_text(
            "%all = OpLoad %array %from OpStore %to %all",
            {"from": "pointer", "to": "pointer"},
            declarations="""%array = OpTypeArray %int %int_100000000
                %pointer = OpTypePointer CrossWorkgroup %array""",
        ),
        "instructions",
    ),
}


@pytest.mark.parametrize("fault", REFUSED)
def test_a_module_that_is_invalid_or_too_large_gets_an_error_and_a_log(cpu, fault):
    text, cause = REFUSED[fault]
    program = program_of(cpu, assemble(text))
    status = harness.api("clBuildProgram", program, 0, None, None, None, None)
    assert status == cl.status_code.BUILD_PROGRAM_FAILURE
    assert cause in program.get_build_info(cpu.device, cl.program_build_info.LOG)


def test_a_module_that_is_cut_short_anywhere_gets_an_error_and_a_log(cpu):
    words = np.frombuffer(assemble(module_text(STORE_ID, OUT)), np.uint32)
    end = 5 + (words[5] >> 16)
    while end < len(words):
        program = program_of(cpu, words[:end].tobytes())
        status = harness.api("clBuildProgram", program, 0, None, None, None, None)
        log = program.get_build_info(cpu.device, cl.program_build_info.LOG)
        is_empty_library = words[end] & 0xFFFF == 15  # OpEntryPoint comes next.
        assert status == 0 if is_empty_library else "cannot read the SPIR-V module" in log
        end += words[end] >> 16
