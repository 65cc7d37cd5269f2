"""Instructions that compute from their operands alone, against NumPy and against OpenCL C."""

import json
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from harness import noise
from spirv_kit import kernel, load, store

COUNT = 256
DTYPES = {"char": "i1", "short": "i2", "int": "i4", "long": "i8", "float": "f4", "double": "f8"}

INTEGERS = [
    noise(seed, COUNT).view(np.int32) >> noise(seed + 9, COUNT, 30, np.int32) for seed in (1, 2, 3)
]
INTEGERS[1][INTEGERS[1] == 0] = -7
INTEGERS[1][:8] = INTEGERS[0][:8] | 1
FLOATS = [noise(seed, COUNT, 64, np.float32) / 4 - 8.125 for seed in (4, 5, 6)]
FLOATS[0][:4] = np.nan, np.inf, -np.inf, 1e-40
FLOATS[1][4:12] = FLOATS[0][4:12]


def evaluate(device, type, operands, result_type, computations, **parts):
    """Runs each computation, lines that define %r from %a, %b and %c. Returns a row for each."""
    body = "".join(load(name, type, f"in_{name}") for name in "abc")
    for row, lines in enumerate(computations):
        body += f"\n%at{row} = OpIAdd %long %id %long_{row * COUNT}\n"
        body += lines.replace("%r", f"%r{row}x") + store(f"r{row}x", result_type, "out", f"at{row}")
    parameters = {"out": f"global_{result_type}", **{f"in_{n}": f"global_{type}" for n in "abc"}}
    out = np.zeros((len(computations), COUNT), DTYPES[result_type])
    return device.call(kernel(device, body, parameters, **parts), COUNT, None, out, *operands)[0]


def check(device, type, operands, result_type, table, **parts):
    rows = evaluate(device, type, operands, result_type, list(table), **parts)
    with np.errstate(all="ignore"):
        for row, (lines, expected) in zip(rows, table.items()):
            assert_array_equal(row, np.asarray(expected).astype(row.dtype), lines)


def as_int(test):
    return f"%r_holds = {test} %r = OpSelect %int %r_holds %int_1 %int_0"


def second_of(operation):
    return f"%r_pair = {operation} %pair %a %b %r = OpCompositeExtract %int %r_pair 1"


def test_integer_arithmetic(device):
    a, b, _ = INTEGERS
    ua, ub = a.view(np.uint32), b.view(np.uint32)
    binary = {
        "OpIAdd": a + b,
        "OpISub": a - b,
        "OpIMul": a * b,
        "OpUDiv": ua // ub,
        "OpSDiv": (a - np.fmod(a, b)) // b,
        "OpUMod": ua % ub,
        "OpSRem": np.fmod(a, b),
        "OpSMod": a % b,
        "OpBitwiseAnd": a & b,
        "OpBitwiseOr": a | b,
        "OpBitwiseXor": a ^ b,
    }
    table = {f"%r = {name} %int %a %b": value for name, value in binary.items()}
    table |= {
        "%r = OpSNegate %int %a": -a,
        "%r = OpNot %int %a": ~a,
        "%r = OpShiftLeftLogical %int %a %char_3": a << 3,
        "%r = OpShiftRightLogical %int %a %long_3": ua >> 3,
        "%r = OpShiftRightArithmetic %int %a %int_3": a >> 3,
        "%r = OpBitCount %int %a": [bin(x).count("1") for x in ua],
        "%r = OpBitReverse %int %a": [int(f"{x:032b}"[::-1], 2) for x in ua],
        "%r = OpBitFieldUExtract %int %a %int_4 %char_8": ua >> 4 & 255,
        "%r = OpBitFieldSExtract %int %a %int_4 %int_8": (a >> 4).astype(np.int8),
        "%r = OpBitFieldInsert %int %a %b %int_4 %int_8": a & ~0xFF0 | (b & 255) << 4,
        second_of("OpIAddCarry"): ua + ub < ua,
        second_of("OpISubBorrow"): ua < ub,
        second_of("OpUMulExtended"): ua.astype(np.uint64) * ub >> np.uint64(32),
        second_of("OpSMulExtended"): a.astype(np.int64) * b >> 32,
    }
    needs = 'OpCapability BitInstructions OpExtension "SPV_KHR_bit_instructions"'
    pair = "%pair = OpTypeStruct %int %int"
    check(device, "int", INTEGERS, "int", table, needs=needs, declarations=pair)


def test_integer_comparisons(device):
    a, b, _ = INTEGERS
    table = {as_int("OpIEqual %bool %a %b"): a == b, as_int("OpINotEqual %bool %a %b"): a != b}
    for sign, x, y in (("S", a, b), ("U", a.view(np.uint32), b.view(np.uint32))):
        orders = {"LessThan": x < y, "LessThanEqual": x <= y}
        orders |= {"GreaterThan": x > y, "GreaterThanEqual": x >= y}
        table |= {as_int(f"Op{sign}{name} %bool %a %b"): holds for name, holds in orders.items()}
    check(device, "int", INTEGERS, "int", table)


def test_integer_dot_products(device):
    def product(left, right):
        a, b = (x.view(t).reshape(-1, 4).astype(int) for x, t in zip(INTEGERS, (left, right)))
        return (a * b).sum(axis=1)

    packed = "PackedVectorFormat4x8Bit"
    table = {
        f"%r = OpSDot %int %a %b {packed}": product("i1", "i1"),
        f"%r = OpUDot %int %a %b {packed}": product("u1", "u1"),
        f"%r = OpSUDot %int %a %b {packed}": product("i1", "u1"),
        f"%r = OpSDotAccSat %int %a %b %int_2147483600 {packed}": np.minimum(
            product("i1", "i1") + 2147483600, 2**31 - 1
        ),
    }
    needs = """OpCapability DotProduct OpCapability DotProductInput4x8BitPacked
               OpExtension "SPV_KHR_integer_dot_product" """
    check(device, "int", INTEGERS, "int", table, needs=needs)


@np.errstate(all="ignore")
def test_float_arithmetic(device):
    a, b, _ = doubles = [x.astype(float) for x in FLOATS]
    binary = {
        "Add": a + b,
        "Sub": a - b,
        "Mul": a * b,
        "Div": a / b,
        "Rem": np.fmod(a, b),
        "Mod": a % b,
    }
    table = {f"%r = OpF{name} %double %a %b": value for name, value in binary.items()}
    table["%r = OpFNegate %double %a"] = -a
    check(device, "double", doubles, "double", table)


def test_float_comparisons(device):
    a, b, _ = FLOATS
    unordered = np.isnan(a) | np.isnan(b)
    orders = {
        "Equal": a == b,
        "NotEqual": (a < b) | (a > b),
        "LessThan": a < b,
        "GreaterThan": a > b,
    }
    orders |= {"LessThanEqual": a <= b, "GreaterThanEqual": a >= b}
    tests = {f"OpFOrd{name} %bool %a %b": holds for name, holds in orders.items()}
    tests |= {f"OpFUnord{name} %bool %a %b": holds | unordered for name, holds in orders.items()}
    tests |= {
        "OpOrdered %bool %a %b": ~unordered,
        "OpUnordered %bool %a %b": unordered,
        "OpIsNan %bool %a": np.isnan(a),
        "OpIsInf %bool %a": np.isinf(a),
        "OpIsFinite %bool %a": np.isfinite(a),
        "OpIsNormal %bool %a": np.isfinite(a) & (abs(a) > 1e-38),
        "OpSignBitSet %bool %a": np.signbit(a),
    }
    check(device, "float", FLOATS, "int", {as_int(test): holds for test, holds in tests.items()})


def test_conversions_round_and_saturate_as_decorated(device):
    a = FLOATS[2] * 20
    table = {"%r = OpConvertFToS %char %b": np.trunc(FLOATS[1])}
    notes = ""
    for row, (mode, rounded) in enumerate(
        {"RTE": np.rint, "RTP": np.ceil, "RTN": np.floor}.items(), 1
    ):
        table[f"%r_{mode} = OpCopyObject %float %a %r = OpConvertFToS %char %r_{mode}"] = np.clip(
            rounded(a), -128, 127
        )
        notes += (
            f" OpDecorate %r{row}x FPRoundingMode {mode} OpDecorate %r{row}x SaturatedConversion"
        )
    whole = "%r_whole = OpConvertFToS %int %a "
    table[whole + "%r = OpSatConvertSToU %char %r_whole"] = np.clip(a.astype(int), 0, 255)
    table[whole + "%r = OpSatConvertUToS %char %r_whole"] = np.minimum(a.astype(int) % 2**32, 127)
    check(device, "float", [a, *FLOATS[1:]], "char", table, notes=notes)


def test_vectors_of_unequal_length_shuffle_and_join(device):
    a, b, c = INTEGERS
    joined = """%r_two = OpCompositeConstruct %int2 %a %b
                %r_three = OpCompositeConstruct %int3 %c %r_two
                %r_four = OpVectorShuffle %int4 %r_two %r_three 4 2 0xffffffff 0 """
    table = {
        joined + f"%r = OpCompositeExtract %int %r_four {at}": x
        for at, x in ((0, b), (1, c), (3, a))
    }
    check(device, "int", INTEGERS, "int", table)


# OpenCL.std, whose instructions must reach the builtins of the same names.

GRAMMAR = Path("/usr/include/spirv/unified1/extinst.opencl.std.100.grammar.json")
NOT_FROM_LIKE_OPERANDS = """fract frexp ilogb ldexp lgamma_r modf nan pown remquo rootn sincos cross
    u_upsample s_upsample select shuffle shuffle2 printf prefetch""".split()


def extended_instructions(wanted):
    instructions = json.loads(GRAMMAR.read_text())["instructions"]
    return {
        each["opname"]: "abc"[: len(each["operands"])]
        for each in instructions
        if each["opcode"] in wanted and each["opname"] not in NOT_FROM_LIKE_OPERANDS
    }


def in_opencl_c(name, operands):
    sign, _, rest = name.partition("_")
    if sign in ("s", "u"):
        return f"{rest}({', '.join(f'({sign}int){x}[i]' for x in operands)})".replace("sint", "int")
    builtin = {"fclamp": "clamp", "fmax_common": "max", "fmin_common": "min"}.get(name, name)
    return f"{builtin}({', '.join(f'{x}[i]' for x in operands)})"


@pytest.mark.parametrize(
    "type, numbers",
    [("float", range(0, 111)), ("int", [*range(141, 171), 186, *range(201, 205)])],
    ids=["float", "int"],
)
def test_extended_instructions_match_their_builtins(device, type, numbers):
    instructions = extended_instructions(numbers)
    operands = INTEGERS if type == "int" else [abs(x) / 5 for x in FLOATS]
    calls = [
        f"%r = OpExtInst %{type} %std {name} {' '.join(f'%{x}' for x in used)}"
        for name, used in instructions.items()
    ]
    rows = evaluate(device, type, operands, type, calls)

    lines = [
        f"out[{row * COUNT} + i] = {in_opencl_c(*each)};"
        for row, each in enumerate(instructions.items())
    ]
    parameters = ", ".join(f"global {type}* {name}" for name in ["out", *"abc"])
    source = f"kernel void k({parameters}) {{ int i = get_global_id(0); {' '.join(lines)} }}"
    expected = device.call(
        device.kernel(source, "-cl-std=CL3.0"), COUNT, None, np.zeros_like(rows), *operands
    )[0]
    for name, row, right in zip(instructions, rows, expected):
        np.testing.assert_allclose(row, right, 1e-5 if type == "float" else 0, err_msg=name)
