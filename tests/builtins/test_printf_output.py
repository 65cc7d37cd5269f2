"""printf, against what C's rules and the OpenCL C specification say it prints."""

import numpy as np
import pytest

CASES = [
    (r'"%5d|%-5d|%05d|%+d|%.3u", 1, 2, -3, 4, 5u', "    1|2    |-0003|+4|005"),
    (
        r'"%hhd %hu %ld %zx %#o", 300, -1, -1L << 40, (size_t)255, 8',
        "44 65535 -1099511627776 ff 010",
    ),
    (r'"%.2f %e %g %a", 1.005, 1500.0f, 0.0001, 1.0', "1.00 1.500000e+03 0.0001 0x1p+0"),
    (r'"%f %F", INFINITY, -INFINITY', "inf -INF"),
    (r'"%v3hlf", (float3)(1, 2, 3)', "1.000000,2.000000,3.000000"),
    (r'"%#v2hhx %v2hd %v2ld", (uchar2)(1, 255), (short2)(-1, 2), (long2)-5', "0x1,0xff -1,2 -5,-5"),
    (r'"%.1v2hf", (half2)(0.5h, -2.0h)', "0.5,-2.0"),
    (r'"%c%4s|%.2s|%s|100%%", 65, "ab", "xyz", ""', "A  ab|xy||100%"),
    (r'"%s %s", one ? "yes" : "no", "skipped" + 4 * one', "yes ped"),
    (r'one ? "chosen %d" : "other %d", 7', "chosen 7"),
    (r'"%s", names[one]', "second"),
    # What is wrong in a format is shown as it stands, and the rest is right.
    (r'"%n %s %d %v4d %d", 1, 2, 3, 4', "%n %s 3 %v4d %d"),
]


def test_each_conversion_prints_what_the_specification_says(device, capfd):
    calls = "".join(f'printf({arguments}); printf("\\n");\n' for arguments, _ in CASES)
    source = f"""
    #pragma OPENCL EXTENSION cl_khr_fp16 : enable
    constant char* constant names[] = {{"first", "second"}};
    kernel void k(int one) {{ {calls} }}"""
    device.call(device.kernel(source, "-w"), 1, 1, np.int32(1))
    assert capfd.readouterr().out.splitlines() == [printed for _, printed in CASES]


@pytest.mark.parametrize("items", [3000, 300_000])
def test_lines_are_whole_and_a_call_fails_only_if_its_line_is_lost(device, capfd, items):
    kernel = device.kernel(r"""
    kernel void k(global int* status) {
      int id = get_global_id(0);
      if (id % 3 != 1) status[id] = printf("%d %v16hld\n", id, (int16)id);
    }""")
    (status,) = device.call(kernel, items, 60, np.ones(items, np.int32))
    expected = [f"{id} {','.join([str(id)] * 16)}" for id in np.flatnonzero(status == 0)]
    assert sorted(capfd.readouterr().out.splitlines()) == sorted(expected)
    assert set(status) == ({0, 1} if items == 3000 else {-1, 0, 1})


def test_a_format_may_be_longer_than_64_kib(device, capfd):
    text = "0123456789" * 7000
    device.call(device.kernel(f'kernel void k() {{ printf("{text} %d", 7); }}', "-w"), 1, 1)
    assert capfd.readouterr().out == f"{text} 7"
