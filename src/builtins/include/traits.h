// Facts about T, in a file that is compiled once for each type of a family.
#pragma once

// clang-format off
//                    bits signed float  as signed  as unsigned  lowest     highest
#define TRAITS_char   8,   1,     0,     char,      uchar,       CHAR_MIN,  CHAR_MAX
#define TRAITS_uchar  8,   0,     0,     char,      uchar,       0,         UCHAR_MAX
#define TRAITS_short  16,  1,     0,     short,     ushort,      SHRT_MIN,  SHRT_MAX
#define TRAITS_ushort 16,  0,     0,     short,     ushort,      0,         USHRT_MAX
#define TRAITS_int    32,  1,     0,     int,       uint,        INT_MIN,   INT_MAX
#define TRAITS_uint   32,  0,     0,     int,       uint,        0,         UINT_MAX
#define TRAITS_long   64,  1,     0,     long,      ulong,       LONG_MIN,  LONG_MAX
#define TRAITS_ulong  64,  0,     0,     long,      ulong,       0,         ULONG_MAX
#define TRAITS_half   16,  1,     1,     short,     ushort,      -INFINITY, INFINITY
#define TRAITS_float  32,  1,     1,     int,       uint,        -INFINITY, INFINITY
#define TRAITS_double 64,  1,     1,     long,      ulong,       -INFINITY, INFINITY
// clang-format on

#define COLUMN_0(a, b, c, d, e, f, g) a
#define COLUMN_1(a, b, c, d, e, f, g) b
#define COLUMN_2(a, b, c, d, e, f, g) c
#define COLUMN_3(a, b, c, d, e, f, g) d
#define COLUMN_4(a, b, c, d, e, f, g) e
#define COLUMN_5(a, b, c, d, e, f, g) f
#define COLUMN_6(a, b, c, d, e, f, g) g
#define PICK(column, ...) column(__VA_ARGS__)
#define TRAIT(column, type) PICK(column, JOIN(TRAITS_, type))

// These three can be tested by #if.
#define BITS TRAIT(COLUMN_0, T)
#define IS_SIGNED TRAIT(COLUMN_1, T)
#define IS_FLOAT TRAIT(COLUMN_2, T)

// The integer types of T's size.
#define SIGNED TRAIT(COLUMN_3, T)
#define UNSIGNED TRAIT(COLUMN_4, T)

#define LOWEST_OF(type) ((type)TRAIT(COLUMN_5, type))
#define HIGHEST_OF(type) ((type)TRAIT(COLUMN_6, type))
#define LOWEST LOWEST_OF(T)
#define HIGHEST HIGHEST_OF(T)

#define VECTOR(n) JOIN(T, n)
#define BITS_OF(value) __builtin_astype((T)(value), UNSIGNED)
#define FROM_BITS(bits) __builtin_astype((UNSIGNED)(bits), T)

// The type in which to compute on a floating T: most processors have no arithmetic on half.
#define WORKING JOIN(WORKING_, BITS)
#define WORKING_16 float
#define WORKING_32 float
#define WORKING_64 double
