// Accesses outside their objects, misaligned, or against a buffer's flags.
#include "signature.h"

constant int primes[4] = {2, 3, 5, 7};

typedef struct {
  int slots[4];
  int after;
} Record;

KERNEL(global_write_past_the_end) {
  out[GID + one] = 1;  // FAULT out-of-bounds
}

KERNEL(global_read_before_the_start) {
  out[GID] = in[GID - one];  // FAULT out-of-bounds
}

KERNEL(global_write_far_away) {
  out[(long)GID << 32] = 1;  // FAULT out-of-bounds
}

KERNEL(vector_load_over_the_end) {
  out[GID] = vload4(0, in + GID).w;  // FAULT out-of-bounds
}

KERNEL(atomic_past_the_end) {
  atomic_inc(counters + GID + one);  // FAULT out-of-bounds
}

KERNEL(null_argument) {
  out[GID] = none[GID];  // FAULT out-of-bounds
}

KERNEL(pointer_walks_off_in_a_loop) {
  int sum = 0;
  for (global int* p = in; p <= in + 128 * one; ++p) {
    sum += *p;  // FAULT out-of-bounds
  }
  out[GID] = sum;
}

KERNEL(pointer_chosen_by_each_item) {
  global int* p = GID % 2 ? out : counters;
  p[GID + one] = 1;  // FAULT out-of-bounds
}

KERNEL(pointer_made_from_an_integer) {
  *(global int*)((ulong)out + 4 * GID + (GID == 9 ? 1UL << 40 : 0)) = 1;  // FAULT out-of-bounds
}

int element(global int* array, int index) {
  return array[index];  // FAULT out-of-bounds
}
KERNEL(inside_a_function) { out[GID] = element(in, 2 * GID); }

KERNEL(struct_copy_past_the_end) {
  Record record = {{1, 2, 3, 4}, 5};
  if (GID == 0) ((global Record*)out)[25 * one] = record;  // FAULT out-of-bounds
}

KERNEL(local_argument_past_the_end) {
  tile[LID + one] = 1;  // FAULT out-of-bounds
}

KERNEL(local_array_into_its_neighbour) {
  local int first[32], second[32];
  second[LID] = 0;
  first[LID + one] = 1;  // FAULT out-of-bounds
  out[GID] = second[LID];
}

KERNEL(local_row_overrun) {
  local int rows[9][4];
  rows[LID / 4][LID % 4 + one] = 1;  // FAULT out-of-bounds
}

KERNEL(async_copy_too_long) {
  event_t copied = async_work_group_copy(tile, in, 32 + one, 0);  // FAULT out-of-bounds
  wait_group_events(1, &copied);
}

KERNEL(constant_argument_past_the_end) {
  out[GID] = table[GID + one];  // FAULT out-of-bounds
}

KERNEL(constant_array_past_the_end) {
  out[GID] = primes[GID % 5];  // FAULT out-of-bounds
}

KERNEL(private_array_past_the_end) {
  int own[4] = {1, 2, 3, 4};
  own[GID % 5] = 0;  // FAULT out-of-bounds
  out[GID] = own[GID % 4];
}

KERNEL(private_array_at_a_constant_index) {
  int own[4] = {1, 2, 3, 4};
  int index = 4;
  out[GID] = own[index];  // FAULT out-of-bounds
}

KERNEL(past_a_private_scalar) {
  int own = GID;
  int* pointer = &own;
  out[GID] = pointer[1];  // FAULT out-of-bounds
}

KERNEL(member_array_into_the_next_member) {
  Record record = {{0}, 5};
  record.slots[GID % 5] = 1;  // FAULT out-of-bounds
  out[GID] = record.after;
}

KERNEL(misaligned_global_scalar) {
  out[GID] = *(global int*)((global char*)in + one);  // FAULT misaligned
}

KERNEL(misaligned_global_vector) {
  if (GID == 0) *(global int4*)(out + one) = 1;  // FAULT misaligned
}

KERNEL(misaligned_local) {
  if (LID == 0) *(local long*)(tile + one) = 1;  // FAULT misaligned
}

KERNEL(misaligned_constant) {
  out[GID] = *(constant short*)((constant char*)table + one);  // FAULT misaligned
}

KERNEL(misaligned_private) {
  int own[2] = {GID, GID};
  int* between = (int*)((char*)own + one);
  out[GID] = *between;  // FAULT misaligned
}

KERNEL(write_to_a_read_only_buffer) {
  in[GID] = 0;  // FAULT read-only
}

KERNEL(read_of_a_write_only_buffer) {
  out[GID] = sink[GID];  // FAULT write-only
}
