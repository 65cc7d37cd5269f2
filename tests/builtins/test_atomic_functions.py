"""Atomic functions under contention, in global and local memory."""

import numpy as np
import pytest

from expressions import HEADER, OPTIONS, TYPES, awkward

ITEMS, GROUP = 4000, 50
UPDATES = {
    "add": np.add,
    "sub": np.subtract,
    "min": np.minimum,
    "max": np.maximum,
    "and": np.bitwise_and,
    "or": np.bitwise_or,
    "xor": np.bitwise_xor,
}
SPELLINGS = {
    "legacy": ("{type}", "atom_{update}(cells + {cell}, x[i])"),
    "c11": ("atomic_{type}", "atomic_fetch_{update}(cells + {cell}, x[i])"),
    "relaxed": (
        "atomic_{type}",
        "atomic_fetch_{update}_explicit(cells + {cell}, x[i], memory_order_relaxed)",
    ),
}


def check_updates(device, spelling, name, updates, x):
    cell_type, call = SPELLINGS[spelling]
    calls = [call.format(update=update, cell=cell) for cell, update in enumerate(updates)]
    source = f"""{HEADER}
        kernel void k(global {cell_type.format(type=name)}* cells, global const {name}* x) {{
          size_t i = get_global_id(0);
          {"; ".join(calls)};
        }}"""
    start = x.dtype.type(5)
    cells, _ = device.call(device.kernel(source, OPTIONS), x.size, GROUP, np.full(8, start), x)
    expected = [UPDATES[update].reduce(x, dtype=x.dtype, initial=start) for update in updates]
    assert cells[: len(updates)].tolist() == expected


@pytest.mark.parametrize("spelling", SPELLINGS)
@pytest.mark.parametrize("name", ["int", "uint", "long", "ulong"])
def test_no_update_of_an_integer_is_lost(device, spelling, name):
    check_updates(device, spelling, name, list(UPDATES), awkward(name, 0, ITEMS))


@pytest.mark.parametrize("name", ["half", "float", "double"])
def test_no_update_of_a_float_is_lost(device, name):
    x = np.random.default_rng(0).integers(-9, 10, 200).astype(TYPES[name])
    check_updates(device, "relaxed", name, ["add", "sub", "min", "max"], x)


@pytest.mark.parametrize(
    "take_ticket",
    [
        "ticket = atomic_inc(counter)",
        "do ticket = *counter; while (atomic_cmpxchg(counter, ticket, ticket + 1) != ticket)",
        "while (!atomic_compare_exchange_weak((atomic_uint*)counter, &ticket, ticket + 1))",
    ],
    ids=["inc", "cmpxchg", "compare_exchange"],
)
@pytest.mark.parametrize("space", ["global", "local"])
def test_every_work_item_gets_a_ticket_of_its_own(device, space, take_ticket):
    source = f"""
        kernel void k(global uint* global_counter, global uint* tickets) {{
          local uint local_counter[1];
          if (get_local_id(0) == 0) local_counter[0] = get_group_id(0) * get_local_size(0);
          barrier(CLK_LOCAL_MEM_FENCE);
          volatile {space} uint* counter = {space}_counter;
          uint ticket = 0;
          {take_ticket};
          tickets[get_global_id(0)] = ticket;
        }}"""
    empty = np.zeros(1, np.uint32), np.zeros(ITEMS, np.uint32)
    _, tickets = device.call(device.kernel(source, OPTIONS), ITEMS, GROUP, *empty)
    assert sorted(tickets) == list(range(ITEMS))


def test_exchanges_pass_every_value_on_once(device):
    kernel = device.kernel("""
        kernel void k(global float* values) {
          size_t i = get_global_id(0) + 1;
          values[i] = atomic_xchg(values, values[i]);
        }""")
    (values,) = device.call(kernel, ITEMS, GROUP, np.arange(ITEMS + 1, dtype=np.float32))
    assert values[0] != 0 and sorted(values) == list(range(ITEMS + 1))


def test_a_flag_guards_plain_memory_across_groups(device):
    source = """
        kernel void k(global atomic_flag* lock, global uint* total, int order) {
          while (atomic_flag_test_and_set_explicit(lock, (memory_order)order)) {}
          *total += 1;
          atomic_flag_clear_explicit(lock, memory_order_release);
        }"""
    empty, acquire = (np.zeros(1, np.int32), np.zeros(1, np.uint32)), np.int32(2)
    _, total = device.call(device.kernel(source, OPTIONS), 500, 1, *empty, acquire)
    assert total[0] == 500
