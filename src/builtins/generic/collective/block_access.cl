// The block reads and writes of cl_intel_subgroups: the lanes of a sub-group take successive words.
#include "../image/format.h"

DECLARE_UNWRAP(image2d_t)

typedef uint __attribute__((aligned(1))) UnalignedWord;

HELPER uint word_index(int row) {
  return row * __weft_max_sub_group_size() + __weft_sub_group_local_id();
}

HELPER uint read_word(const generic uint* p, int row) { return p[word_index(row)]; }
HELPER void write_word(generic uint* p, int row, uint word) { p[word_index(row)] = word; }

// In an image, x counts bytes, and the words are not converted.
HELPER int2 word_position(int2 start, int row) {
  return start + (int2)(4 * __weft_sub_group_local_id(), row);
}

HELPER int2 last_word_position(Image image) {
  return (int2)(image->width * format_of(image).texel_bytes - 4, image->height - 1);
}

HELPER global UnalignedWord* word_at(Image image, int2 at) {
  return (global UnalignedWord*)(image->data + at.y * image->row_pitch + at.x);
}

HELPER uint read_word(Image image, int2 start, int row) {
  const int2 last = last_word_position(image);
  if (last.x < 0) return 0;
  return *word_at(image, GREATER(LESSER(word_position(start, row), last), (int2)0));
}

HELPER void write_word(Image image, int2 start, int row, uint word) {
  const int2 at = word_position(start, row);
  const int2 outside = (at < 0) | (at > last_word_position(image));
  if (!(outside.x | outside.y)) *word_at(image, at) = word;
}

// The parameters in `place` say where, and `arguments` hand them on. A scalar has an empty `n`.
#define READ(n, place, arguments)                             \
  BUILTIN uint##n intel_sub_group_block_read##n(LIST place) { \
    uint##n words;                                            \
    UNROLLED                                                  \
    for (uint row = 0; row < vec_step(uint##n); row++) {      \
      ((uint*)&words)[row] = read_word(LIST arguments, row);  \
    }                                                         \
    return words;                                             \
  }

#define WRITE(n, place, arguments)                                         \
  BUILTIN void intel_sub_group_block_write##n(LIST place, uint##n words) { \
    UNROLLED                                                               \
    for (uint row = 0; row < vec_step(uint##n); row++) {                   \
      write_word(LIST arguments, row, ((uint*)&words)[row]);               \
    }                                                                      \
  }

#define BLOCKS(n)                                                                   \
  READ(n, (const generic uint* p), (p))                                             \
  READ(n, (read_only image2d_t image, int2 start), (__weft_unwrap(image), start))   \
  READ(n, (read_write image2d_t image, int2 start), (__weft_unwrap(image), start))  \
  WRITE(n, (generic uint * p), (p))                                                 \
  WRITE(n, (write_only image2d_t image, int2 start), (__weft_unwrap(image), start)) \
  WRITE(n, (read_write image2d_t image, int2 start), (__weft_unwrap(image), start))

BLOCKS()
BLOCKS(2)
BLOCKS(4)
BLOCKS(8)
