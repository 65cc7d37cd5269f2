// Constants and polynomials, lowest power first. Written by fit.py: do not edit.
#pragma once

// clang-format off
#if BITS == 32

#define LN2 0x1.62e43p-1f
#define LOG2_E 0x1.715476p+0f
#define LOG2_E_TAIL (0x1.4ae0cp-26f)
#define LOG2_10 0x1.a934fp+1f
#define LOG10_2 0x1.344136p-2f
#define LOG10_2_TAIL (-0x1.ec10cp-27f)
#define LOG10_E 0x1.bcb7b2p-2f
#define PI 0x1.921fb6p+1f
#define PI_TAIL (-0x1.777a5cp-24f)
#define INVERSE_PI 0x1.45f306p-2f
#define SQRT_HALF 0x1.6a09e6p-1f
#define SQRT_2PI 0x1.40d932p+1f
#define LOG_SQRT_2PI 0x1.d67f1cp-1f
#define TWO_THIRDS_LOG2_E 0x1.ec709ep-1f
#define TWO_THIRDS_LOG2_E_TAIL (-0x1.e2fe02p-28f)

// The first part is short enough that its product with any exponent is exact.
#define LN2_PART_1 0x1.62e4p-1f
#define LN2_PART_2 0x1.7f7d1cp-20f

// All parts are positive, so that subtracting none of each keeps the sign of zero.
#define PI_PART_1 0x1.921fb4p+1f
#define PI_PART_2 0x1.4442dp-23f
#define PI_PART_3 0x1.84698ap-47f

// e^x = 1 + x P(x); error 2^-24.3
static constant T EXP_TERMS[] = {
    0x1.p+0f, 0x1.fffffcp-2f, 0x1.555536p-3f, 0x1.555adep-5f, 0x1.11b078p-7f, 0x1.6313a6p-10f};

// 2^x = 1 + x P(x); error 2^-18.4
static constant T EXP2_TERMS[] = {
    0x1.62e43p-1f, 0x1.ebfbecp-3f, 0x1.c6afcep-5f, 0x1.31b158p-7f, 0x1.4d46d6p-10f,
    0x1.4bacfcp-10f};

// 10^x = 1 + x P(x); error 2^-26.9
static constant T EXP10_TERMS[] = {
    0x1.26bb1cp+1f, 0x1.53524cp+1f, 0x1.04700ap+1f, 0x1.2bd9eep+0f, 0x1.1515cap-1f, 0x1.a5123ep-3f};

// e^x = 1 + x P(x); error 2^-19.4
static constant T ROUGH_EXP_TERMS[] = {
    0x1.fffff6p-1f, 0x1.ffffb8p-2f, 0x1.555d94p-3f, 0x1.563736p-5f, 0x1.07d14ap-7f};

// 2^x = 1 + x P(x); error 2^-19.6
static constant T ROUGH_EXP2_TERMS[] = {
    0x1.62e42ap-1f, 0x1.ebfbb4p-3f, 0x1.c6bb1ep-5f, 0x1.3c0498p-7f, 0x1.52c23ap-10f};

// expm1(x) = x + x^2 P(x); error 2^-21.7
static constant T EXPM1_TERMS[] = {
    0x1.fffffep-2f, 0x1.55556p-3f, 0x1.555824p-5f, 0x1.11267p-7f, 0x1.67cea4p-10f};

// sinh(x) = x + x^3 P(x^2); error 2^-25.3
static constant T SINH_TERMS[] = {
    0x1.555598p-3f, 0x1.10f76p-7f, 0x1.ab428ap-13f};

// log1p(x) = x + x^2 P(x); error 2^-22.1
static constant T LOG1P_TERMS[] = {
    -0x1.fffffap-2f, 0x1.55554ep-2f, -0x1.000316p-2f, 0x1.99b99cp-3f, -0x1.545d22p-3f,
    0x1.275fa8p-3f, -0x1.18c468p-3f, 0x1.83ac96p-4f};

// 2 atanh(x) / ln 2 = 2 x / ln 2 + x^3 P(x^2); error 2^-30.2
static constant T PRECISE_LOG2_TERMS[] = {
    0x1.ec70d2p-1f, 0x1.274cap-1f, 0x1.b93ea2p-2f};

// sin(x) = x + x^3 P(x^2); error 2^-26.5
static constant T SIN_TERMS[] = {
    -0x1.555548p-3f, 0x1.110e26p-7f, -0x1.9f4e68p-13f, 0x1.5bd46cp-19f};

// tan(x) = x + x^3 P(x^2); error 2^-25.3
static constant T TAN_TERMS[] = {
    0x1.5554bcp-2f, 0x1.1134dep-3f, 0x1.b49d92p-5f, 0x1.96ebe6p-6f, 0x1.435db2p-9f, 0x1.40347cp-7f};

// asin(x) = x + x^3 P(x^2); error 2^-27.6
static constant T ASIN_TERMS[] = {
    0x1.5555c8p-3f, 0x1.330204p-4f, 0x1.747bbap-5f, 0x1.8c3e2ap-6f, 0x1.595c8cp-5f};

// atan(x) = x + x^3 P(x^2); error 2^-25.8
static constant T ATAN_TERMS[] = {
    -0x1.5554dcp-2f, 0x1.9978ecp-3f, -0x1.230a9cp-3f, 0x1.b4dfe6p-4f, -0x1.35561cp-4f,
    0x1.6201a8p-5f, -0x1.0c36dp-6f, 0x1.7ef27p-9f};

// erfc(x) = e^(-x^2) t (1 + u P(u)), with t = 1 / (1 + x / 2), u = x t; error 2^-24.1
static constant T ERFC_TERMS[] = {
    -0x1.41babep-1f, 0x1.f20d1p-4f, 0x1.b49016p-6f, -0x1.be551ep-8f, -0x1.cf0506p-10f,
    -0x1.535016p-10f, 0x1.c5bfdcp-11f, -0x1.4f533p-15f, -0x1.a82142p-16f};

// erf(x) = 1 - e^(-x P(x)); error 2^-23.2
static constant T ERF_TERMS[] = {
    0x1.20dd76p+0f, 0x1.45f26cp-1f, 0x1.a5301p-4f, -0x1.3d7d6p-6f, 0x1.3e225ap-12f, 0x1.327c28p-10f,
    -0x1.6cee6ep-12f, 0x1.2b72b8p-15f};

#else

#define LN2 0x1.62e42fefa39efp-1
#define LOG2_E 0x1.71547652b82fep+0
#define LOG2_E_TAIL (0x1.777d0ffda0d24p-56)
#define LOG2_10 0x1.a934f0979a371p+1
#define LOG10_2 0x1.34413509f79ffp-2
#define LOG10_2_TAIL (-0x1.9dc1da994fd21p-59)
#define LOG10_E 0x1.bcb7b1526e50ep-2
#define PI 0x1.921fb54442d18p+1
#define PI_TAIL (0x1.1a62633145c07p-53)
#define INVERSE_PI 0x1.45f306dc9c883p-2
#define SQRT_HALF 0x1.6a09e667f3bcdp-1
#define SQRT_2PI 0x1.40d931ff62706p+1
#define LOG_SQRT_2PI 0x1.d67f1c864beb5p-1
#define TWO_THIRDS_LOG2_E 0x1.ec709dc3a03fdp-1
#define TWO_THIRDS_LOG2_E_TAIL (0x1.d27f05548af0cp-55)

// The first part is short enough that its product with any exponent is exact.
#define LN2_PART_1 0x1.62e42fefa3p-1
#define LN2_PART_2 0x1.3de6af278ece6p-42

// All parts are positive, so that subtracting none of each keeps the sign of zero.
#define PI_PART_1 0x1.921fb54442d18p+1
#define PI_PART_2 0x1.1a62633145c06p-53
#define PI_PART_3 0x1.c1cd129024e09p-106

// e^x = 1 + x P(x); error 2^-57.3
static constant T EXP_TERMS[] = {
    0x1.p+0, 0x1.000000000000ap-1, 0x1.555555555554cp-3, 0x1.5555555551391p-5, 0x1.1111111119b8ap-7,
    0x1.6c16c180f36cdp-10, 0x1.a01a015e7d084p-13, 0x1.a019a3336db15p-16, 0x1.71ded6910f9ebp-19,
    0x1.28a52097693fep-22, 0x1.adcff3e904ec2p-26};

// 2^x = 1 + x P(x); error 2^-48.5
static constant T EXP2_TERMS[] = {
    0x1.62e42fefa39efp-1, 0x1.ebfbdff82c59dp-3, 0x1.c6b08d704a0d6p-5, 0x1.3b2ab6fba0f8cp-7,
    0x1.5d87fe78b2ed1p-10, 0x1.4309130c6c27p-13, 0x1.ffcbfbff15953p-17, 0x1.62bfccfba719ep-20,
    0x1.b525b6afb1085p-24, 0x1.e5e32e914c65ep-28, 0x1.e745dcd6c7a3bp-32};

// 10^x = 1 + x P(x); error 2^-51.4
static constant T EXP10_TERMS[] = {
    0x1.26bb1bbb55516p+1, 0x1.53524c73cea7p+1, 0x1.0470591de2b72p+1, 0x1.2bd7609fd6383p+0,
    0x1.1429ffd213d07p-1, 0x1.a7ed709d157cep-3, 0x1.16e4df14374b4p-4, 0x1.411666203ab8cp-6,
    0x1.48995e6e33a1p-8, 0x1.2f68e5261cc55p-10, 0x1.f80f3d9d4f5dfp-13};

// e^x = 1 + x P(x); error 2^-57.3
static constant T ROUGH_EXP_TERMS[] = {
    0x1.p+0, 0x1.000000000000ap-1, 0x1.555555555554cp-3, 0x1.5555555551391p-5, 0x1.1111111119b8ap-7,
    0x1.6c16c180f36cdp-10, 0x1.a01a015e7d084p-13, 0x1.a019a3336db15p-16, 0x1.71ded6910f9ebp-19,
    0x1.28a52097693fep-22, 0x1.adcff3e904ec2p-26};

// 2^x = 1 + x P(x); error 2^-48.5
static constant T ROUGH_EXP2_TERMS[] = {
    0x1.62e42fefa39efp-1, 0x1.ebfbdff82c59dp-3, 0x1.c6b08d704a0d6p-5, 0x1.3b2ab6fba0f8cp-7,
    0x1.5d87fe78b2ed1p-10, 0x1.4309130c6c27p-13, 0x1.ffcbfbff15953p-17, 0x1.62bfccfba719ep-20,
    0x1.b525b6afb1085p-24, 0x1.e5e32e914c65ep-28, 0x1.e745dcd6c7a3bp-32};

// expm1(x) = x + x^2 P(x); error 2^-49.2
static constant T EXPM1_TERMS[] = {
    0x1.p-1, 0x1.5555555555559p-3, 0x1.555555555555ap-5, 0x1.111111110f6f2p-7,
    0x1.6c16c16c14922p-10, 0x1.a01a01af6207ep-13, 0x1.a01a01acedc51p-16, 0x1.71ddfc8c5d323p-19,
    0x1.27e50f49821c4p-22, 0x1.aeb21b86da766p-26, 0x1.102b9fe5847ap-29};

// sinh(x) = x + x^3 P(x^2); error 2^-61.8
static constant T SINH_TERMS[] = {
    0x1.5555555555556p-3, 0x1.111111111101ep-7, 0x1.a01a01a037269p-13, 0x1.71de3a3b06bf1p-19,
    0x1.ae646ff50943bp-26, 0x1.6116f4a1470f1p-33, 0x1.b5c896f82ecdfp-41};

// 2 atanh(x) = 2 x + x^3 P(x^2); error 2^-59.5
static constant T ATANH_TERMS[] = {
    0x1.5555555555592p-1, 0x1.999999997ff19p-2, 0x1.24924941e155bp-2, 0x1.c71c52145111dp-3,
    0x1.74663ced685b9p-3, 0x1.39a1e8c8f845ap-3, 0x1.2f03ba38795bcp-3};

// 2 atanh(x) / ln 2 = (2 x + 2 x^3 / 3) / ln 2 + x^5 P(x^2); error 2^-66.3
static constant T PRECISE_LOG2_TERMS[] = {
    0x1.2776c50ef9d24p-1, 0x1.a61762a759841p-2, 0x1.484b142199379p-2, 0x1.0c9a63d6a6c06p-2,
    0x1.c69f8c247875ep-3, 0x1.87b0c022a5316p-3, 0x1.85e92f3f39b55p-3};

// sin(x) = x + x^3 P(x^2); error 2^-61.4
static constant T SIN_TERMS[] = {
    -0x1.5555555555555p-3, 0x1.11111111110c6p-7, -0x1.a01a01a014a99p-13, 0x1.71de3a5288948p-19,
    -0x1.ae6454c7db441p-26, 0x1.6123c98efbf56p-33, -0x1.ae428cf33f1d9p-41, 0x1.88172aa0a5243p-49};

// tan(x) = x + x^3 P(x^2); error 2^-59.6
static constant T TAN_TERMS[] = {
    0x1.555555555555ep-2, 0x1.11111111105d2p-3, 0x1.ba1ba1babf34ep-5, 0x1.664f485d34ca8p-6,
    0x1.226e3a7b8cd5ap-7, 0x1.d6d2e97fc9398p-9, 0x1.7db16706c5d1fp-10, 0x1.34be3d81c92c1p-11,
    0x1.ff07dfb001408p-13, 0x1.5f66ce7be43f8p-14, 0x1.18007244b92c8p-14, -0x1.a30c8f229b07bp-16,
    0x1.92f55c2f8dbd5p-15, -0x1.91e428168a75dp-16, 0x1.46459f3ee5922p-17};

// asin(x) = x + x^3 P(x^2); error 2^-55.9
static constant T ASIN_TERMS[] = {
    0x1.555555555539p-3, 0x1.333333336e82cp-4, 0x1.6db6db42786bbp-5, 0x1.f1c72c39c0dc7p-6,
    0x1.6e89f42a99cc3p-6, 0x1.1c6be30efcfc2p-6, 0x1.c6fda382b74e8p-7, 0x1.8ec3cfdfe4adcp-7,
    0x1.abc7d50a71e4bp-8, 0x1.3ffa0e4390ebp-6, -0x1.09dbf6f0a3169p-6, 0x1.05708d0facedcp-5};

// atan(x) = x + x^3 P(x^2); error 2^-57.2
static constant T ATAN_TERMS[] = {
    -0x1.5555555555526p-2, 0x1.99999999955b1p-3, -0x1.249249237f4abp-3, 0x1.c71c717fcc74bp-4,
    -0x1.745d11ae4284fp-4, 0x1.3b13669809916p-4, -0x1.110e5116ef742p-4, 0x1.e1bba5bb75e9ep-5,
    -0x1.ae5e6fe71e7cap-5, 0x1.82dace97c98cfp-5, -0x1.59a3e906f8ca4p-5, 0x1.2c2e32623f82dp-5,
    -0x1.e9f98e840aabep-6, 0x1.683c353ebc80ap-6, -0x1.c78ec30dde7cap-7, 0x1.d7b7bedc8d044p-8,
    -0x1.7a3836080306p-9, 0x1.b3f8e6655d317p-11, -0x1.3f34b7689fbe6p-13, 0x1.bbeb2b00ca16cp-17};

// erfc(x) = e^(-x^2) t (1 + u P(u)), with t = 1 / (1 + x / 4), u = x t; error 2^-57.7
static constant T ERFC_TERMS[] = {
    -0x1.c1baea08536dfp-1, 0x1.fe4515f7acb59p-2, -0x1.95e94a4722a7ap-3, 0x1.cbd0aaf51db49p-5,
    -0x1.643a283002f0dp-7, 0x1.3dcc21448f724p-10, -0x1.cde2bb4f6c781p-18, -0x1.35f0727df96acp-16,
    0x1.8ad017c1be866p-20, 0x1.118f5335b40c5p-22, -0x1.36967e8bc1d2bp-25, -0x1.3bfad21348cebp-29,
    -0x1.cad19da36af88p-31, 0x1.d51be607cd268p-31, -0x1.5cc4a1385f0dfp-32, 0x1.ae057dfebf485p-34,
    -0x1.bb9394a74883p-36, 0x1.524a382bbad48p-38, -0x1.62cba882e7021p-41, 0x1.e35361f8e0876p-45,
    -0x1.824eb5218198dp-49, 0x1.13ccaf78186c4p-54};

// erf(x) = x P(x^2); error 2^-48.7
static constant T ERF_TERMS[] = {
    0x1.20dd750429b6dp+0, -0x1.812746b03799dp-2, 0x1.ce2f21a03f8b8p-4, -0x1.b82ce311a96afp-6,
    0x1.565bcceed3a0cp-8, -0x1.c02daeb4e1a04p-11, 0x1.f9a28c2bafd97p-14, -0x1.f4c5fac63df8ap-17,
    0x1.b93c6f2213d96p-20, -0x1.59a0b1c576b8fp-23, 0x1.c00672a06bc4ep-27, -0x1.515f449e14332p-31};

// 1 / gamma(1 + x) = 1 + x P(x); error 2^21.1
static constant T INVERSE_GAMMA_TERMS[] = {
    0x1.2788cfc6fb619p-1, -0x1.4fcf4026afa2ep-1, -0x1.5815e8fa2716fp-5, 0x1.5512320b4454fp-3,
    -0x1.59af103c2e161p-5, -0x1.3b4af28762603p-7, 0x1.d919c5433a2cp-8, -0x1.3171159aec79cp-10,
    -0x1.c36d7c66e7e14p-13, 0x1.0c702db69bc8bp-13, -0x1.9b2dde12d001dp-16, 0x1.47a4726a0b83ep+21,
    0x1.a033aee55ec68p-15, -0x1.9a476ca026378p+31, -0x1.09553cd9fca2ep+34, -0x1.462a99f3bf943p+34};

// lgamma(x) = (x - 1/2) ln x - x + ln(2 pi) / 2 + P(1 / x^2) / x; error 2^-58.6
static constant T STIRLING_TERMS[] = {
    0x1.555555555553fp-4, -0x1.6c16c16a1e373p-9, 0x1.a019e8ab5099dp-11, -0x1.37f32e462294ap-11,
    0x1.a6e1f0d171c2bp-11};

#endif

// 1 / (2 pi) in fixed point, with the binary point after the first word.
static constant ulong INVERSE_TURN_BITS[] = {
    0x0000000000000000, 0x28be60db9391054a, 0x7f09d5f47d4d3770, 0x36d8a5664f10e410,
    0x7f9458eaf7aef158, 0x6dc91b8e909374b8, 0x01924bba82746487, 0x3f877ac72c4a69cf,
    0xba208d7d4baed121, 0x3a671c09ad17df90, 0x4e64758e60d4ce7d, 0x272117e2ef7e4a0e,
    0xc7fe25fff7816603, 0xfbcbc462d6829b47, 0xdb4d9fb3c9f2c26d, 0xd3d18fd9a797fa8b,
    0x5d49eeb1faf97c5e, 0xcf41ce7de294a4ba, 0x9afed7ec47e35742, 0x1580cc11bf1edaeb};
// clang-format on
