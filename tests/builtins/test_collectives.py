"""Sub-group and work-group functions, with short last sub-groups and with inactive lanes."""

import numpy as np
import pyopencl as cl
import pytest

from expressions import HEADER, INTEGERS, OPTIONS, TYPES, check, evaluate

# No size of sub-group divides this size of group.
GROUP = 75
ITEMS = 2 * GROUP
OPERATIONS = {
    "add": np.add,
    "min": np.minimum,
    "max": np.maximum,
    "mul": np.multiply,
    "and": np.bitwise_and,
    "or": np.bitwise_or,
    "xor": np.bitwise_xor,
}


@pytest.fixture(scope="module")
def lanes(device):
    """The most lanes that a sub-group has."""
    got = evaluate(device, {"get_max_sub_group_size()": "uint"}, group=GROUP, x=numbers("int"))
    return int(got["get_max_sub_group_size()"][0])


def numbers(name, count=ITEMS):
    """Values whose sums and products are exact in any order."""
    random = np.random.default_rng(0)
    if name in INTEGERS:
        return random.integers(0, 2**64, count, np.uint64).astype(TYPES[name]) | TYPES[name](1)
    return random.choice([-2, -1, -1, -0.5, 0.5, 1, 1, 2], count).astype(TYPES[name])


def runs(size):
    """The global ids of each run of `size` work-items within a group."""
    groups = np.arange(ITEMS).reshape(-1, GROUP)
    return [group[start : start + size] for group in groups for start in range(0, GROUP, size)]


def identity(operation, dtype):
    limits = np.iinfo(dtype) if dtype.kind != "f" else None
    extremes = {"min": limits.max, "max": limits.min} if limits else {"min": np.inf, "max": -np.inf}
    return np.array([(extremes | {"mul": 1, "and": -1}).get(operation, 0)]).astype(dtype)


def combinations(prefix, operation, x, teams):
    """What a reduction and both scans give within each team of work-items; 0 outside any."""
    total, inclusive, exclusive = np.zeros((3, x.size), x.dtype)
    for team in (team for team in teams if team.size):
        inclusive[team] = OPERATIONS[operation].accumulate(x[team], dtype=x.dtype)
        exclusive[team] = np.concatenate([identity(operation, x.dtype), inclusive[team[:-1]]])
        total[team] = inclusive[team[-1]]
    kinds = {"reduce": total, "scan_inclusive": inclusive, "scan_exclusive": exclusive}
    return {f"{prefix}_{kind}_{operation}(x)": values for kind, values in kinds.items()}


def test_only_the_last_sub_group_is_short(device, lanes):
    local = np.arange(ITEMS, dtype=np.uint32) % GROUP
    sizes = np.concatenate([np.full(run.size, run.size, np.uint32) for run in runs(lanes)])
    expected = {
        "get_sub_group_id()": local // lanes,
        "get_sub_group_local_id()": local % lanes,
        "get_sub_group_size()": sizes,
        "get_num_sub_groups()": np.full_like(local, -(-GROUP // lanes)),
    }
    check(device, expected, group=GROUP, x=local)


def test_masks_span_the_longest_sub_group_even_in_a_short_one(device, lanes):
    lane = np.arange(ITEMS, dtype=np.uint32) % GROUP % lanes
    expected = {
        "get_sub_group_ge_mask().x": (2**lanes - (1 << lane.astype(int))).astype(np.uint32),
        "sub_group_ballot_bit_count((uint4)UINT_MAX)": np.full_like(lane, lanes),
        "sub_group_ballot_find_msb((uint4)UINT_MAX)": np.full_like(lane, lanes - 1),
    }
    check(device, expected, group=GROUP, x=lane)


@pytest.mark.parametrize("name", ["char", "ushort", "int", "ulong", "half", "float", "double"])
def test_sub_groups_reduce_and_scan(device, lanes, name):
    x, expected = numbers(name), {}
    for operation in ("add", "min", "max"):
        expected |= combinations("sub_group", operation, x, runs(lanes))
    check(device, expected, group=GROUP, x=x)


@pytest.mark.parametrize("name", ["uint", "long", "half", "float"])
def test_work_groups_reduce_scan_and_broadcast(device, name):
    x = numbers(name)
    expected = {"work_group_broadcast(x, 70)": x[70::GROUP].repeat(GROUP)}
    for operation in ("add", "min", "max"):
        expected |= combinations("work_group", operation, x, runs(GROUP))
    check(device, expected, group=GROUP, x=x)


def test_work_groups_vote(device):
    x = 4 * (np.arange(ITEMS) == ITEMS - 1).astype(np.int32)
    in_last_group = (np.arange(ITEMS) >= GROUP).astype(np.int32)
    expected = {"!!work_group_any(x)": in_last_group, "!work_group_all(4 - x)": in_last_group}
    check(device, expected, group=GROUP, x=x)


def check_under_divergence(device, expected, active, x):
    guarded = {f"active ? {text} : 0": values for text, values in expected.items()}
    check(device, guarded, group=GROUP, active=active.astype(np.int32), x=x)


@pytest.mark.parametrize("name", ["short", "uint", "double"])
def test_non_uniform_functions_combine_the_active_lanes(device, lanes, name):
    x, active, expected = numbers(name), np.random.default_rng(1).random(ITEMS) < 0.6, {}
    for operation in OPERATIONS if name in INTEGERS else ("add", "mul", "min", "max"):
        teams = [run[active[run]] for run in runs(lanes)]
        expected |= combinations("sub_group_non_uniform", operation, x, teams)
        in_clusters = combinations("", operation, x, [run[active[run]] for run in runs(4)])
        expected[f"sub_group_clustered_reduce_{operation}(x, 4)"] = next(iter(in_clusters.values()))
    check_under_divergence(device, expected, active, x)


def test_votes_and_ballots_see_the_active_lanes(device, lanes):
    active, x = np.random.default_rng(1).random((2, ITEMS)) < [[0.3], [0.7]]
    answers = {
        "sub_group_elect()": lambda me, team: me == team[0],
        "!!sub_group_non_uniform_all(x)": lambda me, team: x[team].all(),
        "!!sub_group_non_uniform_any(x)": lambda me, team: x[team].any(),
        "!!sub_group_non_uniform_all_equal(x)": lambda me, team: len(set(x[team])) == 1,
        "sub_group_broadcast_first((int)i)": lambda me, team: team[0],
        "sub_group_ballot(x).x": lambda me, team: (1 << team[x[team]] % GROUP % lanes).sum(),
        "sub_group_ballot_bit_count(sub_group_ballot(x))": lambda me, team: x[team].sum(),
        "sub_group_ballot_exclusive_scan(sub_group_ballot(1))": lambda me, team: (team < me).sum(),
        "sub_group_ballot_find_msb(sub_group_ballot(1))": lambda me, team: team[-1] % GROUP % lanes,
        "!!sub_group_non_uniform_reduce_logical_xor(x)": lambda me, team: x[team].sum() % 2,
    }
    expected = {text: np.zeros(ITEMS, np.uint32) for text in answers}
    for team in (run[active[run]] for run in runs(lanes)):
        for text, answer in answers.items():
            expected[text][team] = [answer(me, team) for me in team]
    check_under_divergence(device, expected, active, 6 * x.astype(np.int32))


@pytest.mark.parametrize("name", ["float", "long"])
def test_shuffles_take_values_from_other_lanes(device, lanes, name):
    x = (np.arange(4 * lanes).reshape(4, lanes) * (2**32 + 2**12)).astype(TYPES[name])
    lane = np.arange(lanes)
    expected = {
        "sub_group_broadcast(x, 2)": x[:, lane * 0 + 2],
        "sub_group_shuffle(x, get_sub_group_local_id() / 2)": x[:, lane // 2],
        "sub_group_shuffle_xor(x, 3)": x[:, lane ^ 3],
        "sub_group_rotate(x, 3)": np.roll(x, -3, axis=1),
        "sub_group_clustered_rotate(x, 1, 4)": np.roll(x.reshape(-1, 4), -1, axis=1),
        "intel_sub_group_shuffle_down(x, -x, 3)": np.hstack([x, -x])[:, lane + 3],
        "intel_sub_group_shuffle_up(-x, x, 3)": np.hstack([-x, x])[:, lane + lanes - 3],
    }
    expected = {text: values.ravel() for text, values in expected.items()}
    check(device, expected, group=2 * lanes, x=x.ravel())


def test_intels_shuffles_take_vectors_of_half(device, lanes):
    x = numbers("half", 2 * lanes).reshape(2, lanes)
    expected = {"intel_sub_group_shuffle((half4)(0, 0, x, 0), 1).z": x[:, 1].repeat(lanes)}
    check(device, expected, group=2 * lanes, x=x.ravel())


@pytest.mark.parametrize("name", ["char", "uchar", "short", "ushort"])
def test_intels_functions_take_narrow_integers(device, lanes, name):
    x, lane = numbers(name, 2 * lanes).reshape(2, lanes), np.arange(lanes)
    expected = {
        "intel_sub_group_broadcast(x, 2)": x[:, lane * 0 + 2],
        f"intel_sub_group_shuffle_xor(({name}4)(0, 0, x, 0), 3).z": x[:, lane ^ 3],
        "intel_sub_group_reduce_max(x)": x.max(axis=1).repeat(lanes),
        "intel_sub_group_scan_inclusive_add(x)": x.cumsum(axis=1, dtype=x.dtype),
    }
    expected = {text: values.ravel() for text, values in expected.items()}
    check(device, expected, group=2 * lanes, x=x.ravel())


@pytest.mark.parametrize(
    ("suffix", "name"),
    [("", "uint"), ("_ui", "uint"), ("_uc", "uchar"), ("_us", "ushort"), ("_ul", "ulong")],
)
def test_blocks_are_read_and_written_a_row_of_lanes_at_a_time(device, lanes, suffix, name):
    read, write = (f"intel_sub_group_block_{verb}{suffix}" for verb in ("read", "write"))
    source = f"""
        kernel void k(global {name}* from, global {name}4* own, global {name}* to,
                      read_only image2d_t image, write_only image2d_t copy) {{
          own[get_global_id(0)] = {read}4(from);
          {write}2(to, {read}2(image, (int2)(2 * sizeof({name}), 1)));
          {write}4(copy, (int2)0, own[get_global_id(0)]);
        }}"""
    words = numbers(name, 4 * lanes).reshape(4, lanes)
    texels = words.view(np.uint32)
    image, copy = (cl.image_from_array(device.context, texels * n, 1, "rw"[1 - n]) for n in (1, 0))
    empty = np.zeros((lanes, 4), words.dtype), np.zeros((2, lanes), words.dtype)
    _, own, to = device.call(
        device.kernel(HEADER + source, OPTIONS), lanes, lanes, words, *empty, image, copy
    )
    np.testing.assert_array_equal(own, words.T)
    np.testing.assert_array_equal(to, words[1:3, np.minimum(np.arange(lanes) + 2, lanes - 1)])
    copied = np.empty_like(texels)
    cl.enqueue_copy(device.queue, copied, copy, origin=(0, 0), region=copy.shape)
    np.testing.assert_array_equal(copied, texels)
