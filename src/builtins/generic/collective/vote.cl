// Votes and ballots, and the logical reductions and scans that they make trivial. A sub-group has
// at most 32 lanes, so the first component of a ballot holds them all.
#include "group.h"

// Sets of lanes, as seen from this one. They take no notice of a short sub-group.
HELPER uint all_lanes(void) { return UINT_MAX >> (32 - __weft_max_sub_group_size()); }
HELPER uint this_lane(void) { return 1u << __weft_sub_group_local_id(); }
HELPER uint lanes_below(void) { return this_lane() - 1; }
HELPER uint lanes_through(void) { return lanes_below() | this_lane(); }

HELPER uint4 as_ballot(uint lanes) { return (uint4)(lanes, 0, 0, 0); }

BUILTIN uint4 get_sub_group_eq_mask(void) { return as_ballot(this_lane()); }
BUILTIN uint4 get_sub_group_lt_mask(void) { return as_ballot(lanes_below()); }
BUILTIN uint4 get_sub_group_le_mask(void) { return as_ballot(lanes_through()); }
BUILTIN uint4 get_sub_group_gt_mask(void) { return as_ballot(all_lanes() & ~lanes_through()); }
BUILTIN uint4 get_sub_group_ge_mask(void) { return as_ballot(all_lanes() & ~lanes_below()); }

COLLECTIVE BUILTIN uint4 sub_group_ballot(int predicate) {
  return as_ballot(__weft_ballot(predicate));
}
COLLECTIVE BUILTIN int sub_group_elect(void) { return (__weft_ballot(true) & lanes_below()) == 0; }

BUILTIN int sub_group_inverse_ballot(uint4 ballot) { return (ballot.x & this_lane()) != 0; }

BUILTIN int sub_group_ballot_bit_extract(uint4 ballot, uint index) {
  return ballot[index / 32 % 4] >> index % 32 & 1;
}

HELPER uint count(uint lanes) { return __builtin_popcount(lanes); }

BUILTIN uint sub_group_ballot_bit_count(uint4 ballot) { return count(ballot.x & all_lanes()); }
BUILTIN uint sub_group_ballot_inclusive_scan(uint4 ballot) {
  return count(ballot.x & lanes_through());
}
BUILTIN uint sub_group_ballot_exclusive_scan(uint4 ballot) {
  return count(ballot.x & lanes_below());
}

BUILTIN uint sub_group_ballot_find_lsb(uint4 ballot) { return __builtin_ctzg(ballot.x, 32); }

BUILTIN uint sub_group_ballot_find_msb(uint4 ballot) {
  return 31 - __builtin_clzg(ballot.x & all_lanes(), 32);
}

// Each combines the predicates of the active ones among `lanes`.
HELPER int logical_and(int predicate, uint lanes) {
  return (__weft_ballot(!predicate) & lanes) == 0;
}
HELPER int logical_or(int predicate, uint lanes) { return (__weft_ballot(predicate) & lanes) != 0; }
HELPER int logical_xor(int predicate, uint lanes) {
  return count(__weft_ballot(predicate) & lanes) % 2;
}

#define VOTE(name, combine, lanes) \
  COLLECTIVE BUILTIN int name(int predicate) { return combine(predicate, lanes); }

VOTE(sub_group_all, logical_and, UINT_MAX)
VOTE(sub_group_any, logical_or, UINT_MAX)
VOTE(sub_group_non_uniform_all, logical_and, UINT_MAX)
VOTE(sub_group_non_uniform_any, logical_or, UINT_MAX)

#define COMBINATIONS(combine)                                                             \
  VOTE(sub_group_non_uniform_reduce_##combine, combine, UINT_MAX)                         \
  VOTE(sub_group_non_uniform_scan_inclusive_##combine, combine, lanes_through())          \
  VOTE(sub_group_non_uniform_scan_exclusive_##combine, combine, lanes_below())            \
  COLLECTIVE BUILTIN int sub_group_clustered_reduce_##combine(int predicate, uint size) { \
    return combine(predicate, lanes_of_cluster(size));                                    \
  }

COMBINATIONS(logical_and)
COMBINATIONS(logical_or)
COMBINATIONS(logical_xor)
