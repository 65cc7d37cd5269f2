"""Sub-devices, and the topology along which the CPU is cut."""

import json
import os
import time

import numpy as np
import pyopencl as cl
import pytest

from apikit import STEP, Status, stepped
from harness import BUILD, api, find_device, in_new_process, noise, run, words

u32 = np.uint32
Partition, Domain = cl.device_partition_property, cl.device_affinity_domain
BY_DOMAIN = Partition.BY_AFFINITY_DOMAIN
DOMAINS = [Domain.NUMA, Domain.L4_CACHE, Domain.L3_CACHE, Domain.L2_CACHE, Domain.L1_CACHE]


@pytest.fixture
def whole(cpu):
    if cpu.device.max_compute_units < 2:
        pytest.skip("the CPU has one core")
    return cpu.device


def test_sub_devices_run_kernels_on_shared_buffers(whole):
    parts = whole.create_sub_devices([Partition.EQUALLY, 1])[:2]
    assert [(part.max_compute_units, part.parent_device) for part in parts] == [(1, whole)] * 2
    context, values = cl.Context(parts), noise(5, 1 << 16)
    kernel = cl.Kernel(cl.Program(context, STEP).build(), "k")
    buffer = cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, hostbuf=values)
    found = np.empty_like(values)
    for addend, part in enumerate(parts):
        queue = cl.CommandQueue(context, part)
        kernel(queue, values.shape, None, buffer, u32(addend))
        cl.enqueue_copy(queue, found, buffer)
    assert np.array_equal(found, stepped(values, 0, 1))


def test_building_for_a_device_builds_for_its_parts(whole):
    part = whole.create_sub_devices([Partition.EQUALLY, 1])[0]
    program = cl.Program(cl.Context([part, whole]), STEP).build(devices=[whole])
    assert program.get_build_info(part, cl.program_build_info.STATUS) == 0


def test_kernels_that_differ_between_devices_are_not_among_the_programs(whole):
    parts = whole.create_sub_devices([Partition.EQUALLY, 1])[:2]
    source = "kernel void same(int x) {} kernel void other(TYPE x) {}"
    program = cl.Program(cl.Context(parts), source).build("-DTYPE=int")
    assert api("clBuildProgram", program, 1, words(parts[1]), b"-DTYPE=long", 0, 0) == 0
    assert [kernel.function_name for kernel in program.all_kernels()] == ["same"]


def partition_status(device, *properties):
    return api("clCreateSubDevices", device, words(*properties), 0, None, words(0))


def test_a_bad_partition_is_refused(whole):
    units = whole.max_compute_units
    for properties, status in [
        ((Partition.EQUALLY, 0, 0), Status.INVALID_VALUE),
        ((Partition.EQUALLY, units, 0), Status.DEVICE_PARTITION_FAILED),
        ((Partition.BY_COUNTS, units, 1, 0, 0), Status.INVALID_DEVICE_PARTITION_COUNT),
        ((Partition.BY_COUNTS, -1, 0, 0), Status.INVALID_DEVICE_PARTITION_COUNT),
        ((BY_DOMAIN, 0, 0), Status.INVALID_VALUE),
        ((BY_DOMAIN, Domain.L1_CACHE | Domain.L2_CACHE, 0), Status.INVALID_VALUE),
    ]:
        assert partition_status(whole, *properties) == status
    single = whole.create_sub_devices([Partition.EQUALLY, 1])[0]
    assert partition_status(single, Partition.BY_COUNTS, 1, 0, 0) == Status.DEVICE_PARTITION_FAILED


# Affinity domains, on this machine.


def domains_of(device):
    domains = words(0)
    assert (
        api("clGetDeviceInfo", device, cl.device_info.PARTITION_AFFINITY_DOMAIN, 8, domains, 0) == 0
    )
    return domains[0]


def test_exactly_the_reported_domains_divide_the_device(whole):
    reported = domains_of(whole)
    assert (BY_DOMAIN in whole.partition_properties) == (reported != 0)
    for domain in [*DOMAINS, Domain.NEXT_PARTITIONABLE]:
        if not reported & domain:
            assert partition_status(whole, BY_DOMAIN, domain, 0) == Status.INVALID_VALUE
            continue
        parts = whole.create_sub_devices([BY_DOMAIN, domain])
        used = domain if domain in DOMAINS else next(each for each in DOMAINS if reported & each)
        assert len(parts) > 1
        assert sum(part.max_compute_units for part in parts) == whole.max_compute_units
        for part in parts:
            assert part.partition_type == [BY_DOMAIN, used, 0]
            assert not domains_of(part) & used


WAITING = """
kernel void k(global atomic_int* flags) {
  atomic_fetch_add(&flags[0], 1);
  while (!atomic_load(&flags[1])) {}
}"""


def narrowed_masks():
    """Those of this process's threads, where they differ from its first thread's."""
    masks = [os.sched_getaffinity(int(thread)) for thread in os.listdir("/proc/self/task")]
    return [mask for mask in masks if mask != os.sched_getaffinity(os.getpid())]


def masks_while_running(device):
    context, flags = cl.Context([device]), np.zeros(2, np.int32)
    kernel, queue = cl.Program(context, WAITING).build("-cl-std=CL3.0").k, cl.CommandQueue(context)
    event = kernel(queue, (device.max_compute_units,), (1,), cl.SVM(flags))
    queue.flush()
    while flags[0] == 0:
        time.sleep(0.001)
    masks = narrowed_masks()
    flags[1] = 1
    event.wait()
    return masks


def check_confinement():
    mask = os.sched_getaffinity(0)
    parts = find_device("cpu").create_sub_devices([BY_DOMAIN, Domain.L1_CACHE])[:4]
    seen = []
    for part in parts:
        (group,) = {frozenset(each) for each in masks_while_running(part)} - set(seen)
        assert len(group) == part.max_compute_units and group < mask
        seen.append(group)

    # So short a command runs on the thread that enqueues it.
    queue = cl.CommandQueue(cl.Context(parts[:1]))
    cl.enqueue_copy(queue, cl.Buffer(queue.context, 0, 16), noise(1, 4))
    assert os.sched_getaffinity(0) == mask


def test_a_domains_work_runs_on_its_processors_and_the_callers_mask_is_kept(whole):
    if not domains_of(whole) & Domain.L1_CACHE:
        pytest.skip("the level 1 caches do not divide the CPU")
    in_new_process(check_confinement)


def domains_of_the_cpu():
    return domains_of(find_device("cpu"))


def test_there_are_no_domains_when_compute_units_are_not_processors():
    threads = len(os.sched_getaffinity(0)) + 1
    assert in_new_process(domains_of_the_cpu, settings={"WEFT_THREADS": threads}) == 0


# The topologies of other machines.


def as_list(processors):
    """As Linux writes one, such as "0-3,8"."""
    firsts = [each for each in processors if each - 1 not in processors]
    lasts = [each for each in processors if each + 1 not in processors]
    return ",".join(str(a) if a == b else f"{a}-{b}" for a, b in zip(firsts, lasts)) + "\n"


def write_system(folder, levels):
    """Lays out /sys/devices/system. `levels` has the groups of "NUMA", "L1" and so on."""

    def write(path, text):
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(text)

    for node, members in enumerate(levels.get("NUMA", [])):
        write(f"node/node{2 * node}/cpulist", as_list(members))
        write("node/online", as_list(range(0, 2 * node + 1, 2)))
    caches = [(name[1], "Unified", groups) for name, groups in levels.items() if name != "NUMA"]
    everyone = sorted(sum(next(iter(levels.values())), []))
    for index, (level, kind, groups) in enumerate([*caches, ("1", "Instruction", [everyone])]):
        for members in groups:
            for processor in members:
                cache = f"cpu/cpu{processor}/cache/index{index}"
                write(f"{cache}/level", level + "\n")
                write(f"{cache}/type", kind + "\n")
                write(f"{cache}/shared_cpu_list", as_list(members))


def groups_found(folder, processors):
    printed = run(BUILD / "tests/weft-print-topology", folder, *processors).stdout
    found = {name: sorted(map(sorted, groups)) for name, groups in json.loads(printed).items()}
    return {name: groups for name, groups in found.items() if groups}


def grouped(key):
    return [[each for each in range(16) if key(each) == group] for group in {*map(key, range(16))}]


MACHINES = {
    "two_sockets_with_late_siblings": {
        "NUMA": grouped(lambda n: n % 8 // 4),
        "L3": grouped(lambda n: n % 8 // 4),
        "L2": grouped(lambda n: n % 8),
        "L1": grouped(lambda n: n % 8),
    },
    "chiplets_within_nodes": {
        "NUMA": grouped(lambda n: n // 8),
        "L3": grouped(lambda n: n // 4),
        "L1": grouped(lambda n: n // 2),
    },
    "nodes_within_caches_numbered_alternately": {
        "NUMA": grouped(lambda n: n % 4),
        "L3": grouped(lambda n: n % 2),
        "L1": grouped(lambda n: n),
    },
    "large_and_small_cores_without_nodes": {
        "L4": grouped(lambda n: 0),
        "L2": grouped(lambda n: n // 2 if n < 8 else 4 + n // 4),
        "L1": grouped(lambda n: n // 2 if n < 8 else n),
    },
}


@pytest.mark.parametrize("usable", [range(16), [1, 2, 3, 9, 14]], ids=["all", "some"])
@pytest.mark.parametrize("name", MACHINES)
def test_each_node_and_cache_is_one_run_of_compute_units(tmp_path, name, usable):
    write_system(tmp_path, MACHINES[name])
    wanted = {
        level: sorted(filter(None, ([n for n in group if n in usable] for group in groups)))
        for level, groups in MACHINES[name].items()
    }
    assert groups_found(tmp_path, usable) == wanted


def test_a_level_that_some_processors_lack_is_no_domain(tmp_path):
    assert groups_found(tmp_path, [0, 1]) == {}
    write_system(tmp_path, {"L1": [[0], [1], [2]], "L2": [[0], [1]]})
    assert groups_found(tmp_path, [0, 1, 2]) == {"L1": [[0], [1], [2]]}
