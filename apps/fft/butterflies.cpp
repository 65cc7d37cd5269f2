#include "fft/butterflies.hpp"

#include "common/text.hpp"
#include "fft/roots.hpp"

namespace weft::fft {
namespace {

constexpr char radix_2[] = R"(  const complex_t difference = v[0] - v[1];
  v[0] += v[1];
  v[1] = difference;
)";

constexpr char radix_4[] =
    R"(  const complex_t even_sum = v[0] + v[2], even_difference = v[0] - v[2];
  const complex_t odd_sum = v[1] + v[3], odd_difference = times_minus_i(v[1] - v[3]);
  v[0] = even_sum + odd_sum;
  v[1] = even_difference + odd_difference;
  v[2] = even_sum - odd_sum;
  v[3] = even_difference - odd_difference;
)";

std::string literal(long double value) { return formatted("LITERAL(%.17Le)", value); }

/// The value times a power of the root of unity of that order, in the fewest operations.
std::string rotated(const std::string& value, std::size_t power, std::size_t order) {
  const Exact root = Roots(order)[power];
  if (power == 0) {
    return value;
  }
  if (4 * power == order) {
    return "times_minus_i(" + value + ")";
  }
  if (8 * power == order || 8 * power == 3 * order) {
    const char* sign = 8 * power == order ? " + " : " - ";
    return "(times_minus_i(" + value + ")" + sign + value + ") * " + literal(-root.imag());
  }
  return "times(" + value + ", (complex_t)(" + literal(root.real()) + ", " + literal(root.imag()) +
         "))";
}

/// Radix 8 or 16: transforms of four values, twiddles, and then transforms across those.
std::string composite_body(std::size_t radix) {
  const std::size_t parts = radix / 4;
  std::string body;
  for (std::size_t part = 0; part < parts; ++part) {
    body += formatted("  complex_t part%zu[4] = {v[%zu], v[%zu], v[%zu], v[%zu]};\n", part, part,
                      part + parts, part + 2 * parts, part + 3 * parts);
    body += formatted("  butterfly4(part%zu);\n", part);
  }
  for (std::size_t k = 0; k < 4; ++k) {
    body += formatted("  complex_t across%zu[%zu] = {\n", k, parts);
    for (std::size_t part = 0; part < parts; ++part) {
      body += "      " + rotated(formatted("part%zu[%zu]", part, k), part * k, radix) + ",\n";
    }
    body += formatted("  };\n  butterfly%zu(across%zu);\n", parts, k);
    body += formatted("  UNROLL for (uint r = 0; r < %zu; ++r) v[%zu + 4 * r] = across%zu[r];\n",
                      parts, k, k);
  }
  return body;
}

/// The defining sums, halved by pairing each value with its opposite number.
std::string odd_body(std::size_t radix) {
  const Roots roots(radix);
  std::string body = "  const complex_t first = v[0];\n";
  for (std::size_t n = 1; 2 * n < radix; ++n) {
    body += formatted("  const complex_t sum%zu = v[%zu] + v[%zu];\n", n, n, radix - n);
    body +=
        formatted("  const complex_t gap%zu = times_minus_i(v[%zu] - v[%zu]);\n", n, n, radix - n);
    body += formatted("  v[0] += sum%zu;\n", n);
  }
  for (std::size_t k = 1; 2 * k < radix; ++k) {
    std::string even = "first";
    std::string odd;
    for (std::size_t n = 1; 2 * n < radix; ++n) {
      even += formatted("\n      + sum%zu * ", n) + literal(roots[n * k].real());
      odd += formatted(n == 1 ? "gap%zu * " : "\n      + gap%zu * ", n) +
             literal(-roots[n * k].imag());
    }
    body += formatted("  const complex_t even%zu = %s;\n", k, even.c_str());
    body += formatted("  const complex_t odd%zu = %s;\n", k, odd.c_str());
    body += formatted("  v[%zu] = even%zu + odd%zu;\n", k, k, k);
    body += formatted("  v[%zu] = even%zu - odd%zu;\n", radix - k, k, k);
  }
  return body;
}

std::string body_of(std::size_t radix) {
  switch (radix) {
    case 1: return "";
    case 2: return radix_2;
    case 4: return radix_4;
    case 8:
    case 16: return composite_body(radix);
    default: return odd_body(radix);
  }
}

}  // namespace

std::string butterfly_source(std::set<std::size_t> radices) {
  for (const std::size_t composite : {8, 16}) {
    if (radices.contains(composite)) {
      radices.insert({4, composite / 4});
    }
  }
  std::string source;
  for (const std::size_t radix : radices) {
    source += formatted("\nINLINE void butterfly%zu(complex_t* v) {\n", radix);
    source += body_of(radix) + "}\n";
  }
  return source;
}

}  // namespace weft::fft
