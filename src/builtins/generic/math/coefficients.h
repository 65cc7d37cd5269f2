// Constants and polynomials, lowest power first. Written by fit.py: do not edit.
#pragma once

// clang-format off
#if BITS == 32

#define LN2 0x1.62e43p-1f
#define LOG2_E 0x1.715476p+0f
#define LOG2_E_TAIL (0x1.4ae0cp-26f)
#define LOG2_10 0x1.a934fp+1f
#define LOG10_2 0x1.344136p-2f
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
#define LOG10_2_PART_1 0x1.344p-2f
#define LOG10_2_PART_2 0x1.3509f8p-18f

// All parts are positive, so that subtracting none of each keeps the sign of zero.
#define PI_PART_1 0x1.921fb4p+1f
#define PI_PART_2 0x1.4442dp-23f
#define PI_PART_3 0x1.84698ap-47f

// e^x = 1 + x P(x); error 2^-23.4
static constant T EXP_TERMS[] = {
    0x1.fffff6p-1f, 0x1.fffdcp-2f, 0x1.555a7ep-3f, 0x1.573c9p-5f, 0x1.0fa2a8p-7f};

// 2^x = 1 + x P(x); error 2^-23.3
static constant T EXP2_TERMS[] = {
    0x1.62e42ap-1f, 0x1.ebf9b8p-3f, 0x1.c6b76p-5f, 0x1.3cec5p-7f, 0x1.5b8e0ep-10f};

// 10^x = 1 + x P(x); error 2^-27.4
static constant T EXP10_TERMS[] = {
    0x1.26bb1cp+1f, 0x1.53524ap+1f, 0x1.046f66p+1f, 0x1.2bd9dcp+0f, 0x1.15994ep-1f, 0x1.a66e18p-3f};

// expm1(x) = x + x^2 P(x); error 2^-25.8
static constant T EXPM1_TERMS[] = {
    0x1.fffffep-2f, 0x1.5554aep-3f, 0x1.555676p-5f, 0x1.122884p-7f, 0x1.6bebd6p-10f};

// sinh(x) = x + x^3 P(x^2); error 2^-25.3
static constant T SINH_TERMS[] = {
    0x1.555598p-3f, 0x1.10f76p-7f, 0x1.ab428ap-13f};

// log1p(x) = x + x^2 P(x); error 2^-24.9
static constant T LOG1P_TERMS[] = {
    -0x1.fffffap-2f, 0x1.5556f4p-2f, -0x1.00049ap-2f, 0x1.98d2c2p-3f, -0x1.535d2ep-3f,
    0x1.318514p-3f, -0x1.25049cp-3f, 0x1.65bd6ap-4f};

// 2 atanh(x) / ln 2 = 2 x / ln 2 + x^3 P(x^2); error 2^-30.2
static constant T PRECISE_LOG2_TERMS[] = {
    0x1.ec70d2p-1f, 0x1.274cap-1f, 0x1.b93ea2p-2f};

// sin(x) = x + x^3 P(x^2); error 2^-26.0
static constant T SIN_TERMS[] = {
    -0x1.555542p-3f, 0x1.110d48p-7f, -0x1.9f2994p-13f, 0x1.59fc8p-19f};

// sin(x) = x + x^3 P(x^2); error 2^-27.3
static constant T SHORT_SIN_TERMS[] = {
    -0x1.55553ep-3f, 0x1.110486p-7f, -0x1.9862b2p-13f};

// cos(x) = 1 + x^2 P(x^2); error 2^-24.0
static constant T SHORT_COS_TERMS[] = {
    -0x1.ffff94p-2f, 0x1.5538dp-5f, -0x1.63642p-10f};

// tan(x) = x + x^3 P(x^2); error 2^-24.5
static constant T TAN_TERMS[] = {
    0x1.55545p-2f, 0x1.114998p-3f, 0x1.b2137ap-5f, 0x1.a811d2p-6f, 0x1.cd66aep-11f, 0x1.5d48e8p-7f};

// asin(x) = x + x^3 P(x^2); error 2^-27.6
static constant T ASIN_TERMS[] = {
    0x1.5555c8p-3f, 0x1.330204p-4f, 0x1.747bbap-5f, 0x1.8c3e28p-6f, 0x1.595c92p-5f};

// atan(x) = x + x^3 P(x^2); error 2^-25.8
static constant T ATAN_TERMS[] = {
    -0x1.5554dcp-2f, 0x1.9978ecp-3f, -0x1.230a9cp-3f, 0x1.b4df82p-4f, -0x1.35543ap-4f,
    0x1.61faf6p-5f, -0x1.0c2c6ap-6f, 0x1.7edaa6p-9f};

// erfc(x) = e^(-x^2) t (1 + u P(u - 0)); t = 1 / (1 + x / 2), u = x t; error 2^-24.3
static constant T ERFC_TERMS[] = {
    -0x1.41ba8cp-1f, 0x1.f1f00ap-4f, 0x1.b778ccp-6f, -0x1.e2b91p-8f, -0x1.a3441p-11f,
    -0x1.2ae7c4p-9f, 0x1.7ca752p-10f, -0x1.df1f7cp-13f};

// erf(x) = 1 - e^(-x P(x)); error 2^-24.2
static constant T ERF_TERMS[] = {
    0x1.20dd76p+0f, 0x1.45f26cp-1f, 0x1.a53014p-4f, -0x1.3d7df6p-6f, 0x1.3e8a92p-12f,
    0x1.325de4p-10f, -0x1.6cb06cp-12f, 0x1.2bc784p-15f};

#else

#define LN2 0x1.62e42fefa39efp-1
#define LOG2_E 0x1.71547652b82fep+0
#define LOG2_E_TAIL (0x1.777d0ffda0d24p-56)
#define LOG2_10 0x1.a934f0979a371p+1
#define LOG10_2 0x1.34413509f79ffp-2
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
#define LOG10_2_PART_1 0x1.34413509f7p-2
#define LOG10_2_PART_2 0x1.3fde623e2566bp-43

// All parts are positive, so that subtracting none of each keeps the sign of zero.
#define PI_PART_1 0x1.921fb54442d18p+1
#define PI_PART_2 0x1.1a62633145c06p-53
#define PI_PART_3 0x1.c1cd129024e09p-106

// e^x = 1 + x P(x); error 2^-57.9
static constant T EXP_TERMS[] = {
    0x1.p+0, 0x1.000000000000ap-1, 0x1.55555555554f8p-3, 0x1.55555555505c9p-5, 0x1.1111111127e5cp-7,
    0x1.6c16c184cac55p-10, 0x1.a01a012b1bae7p-13, 0x1.a01998435f75dp-16, 0x1.71df2004eeda6p-19,
    0x1.28af29e88c86bp-22, 0x1.ad8d7c66bee85p-26};

// 2^x = 1 + x P(x); error 2^-57.7
static constant T EXP2_TERMS[] = {
    0x1.62e42fefa39efp-1, 0x1.ebfbdff82c59dp-3, 0x1.c6b08d704a0d6p-5, 0x1.3b2ab6fba0fbp-7,
    0x1.5d87fe78b36f6p-10, 0x1.4309130c70ceep-13, 0x1.ffcbfbfa09328p-17, 0x1.62bfccc6fb76dp-20,
    0x1.b5260aadecbcep-24, 0x1.e613883890a85p-28, 0x1.e8146f4d033e7p-32};

// 10^x = 1 + x P(x); error 2^-57.7
static constant T EXP10_TERMS[] = {
    0x1.26bb1bbb55516p+1, 0x1.53524c73cea7p+1, 0x1.0470591de2b72p+1, 0x1.2bd7609fd63b9p+0,
    0x1.1429ffd212f86p-1, 0x1.a7ed709d3b6b4p-3, 0x1.16e4df1537364p-4, 0x1.4116654cbb6ebp-6,
    0x1.48996cd111e87p-8, 0x1.2f6d2e5d90528p-10, 0x1.f84ec9961268ap-13};

// expm1(x) = x + x^2 P(x); error 2^-61.5
static constant T EXPM1_TERMS[] = {
    0x1.p-1, 0x1.5555555555559p-3, 0x1.5555555555548p-5, 0x1.111111110f59ep-7,
    0x1.6c16c16c1cd3cp-10, 0x1.a01a01b07feabp-13, 0x1.a01a018433046p-16, 0x1.71ddf66e16b87p-19,
    0x1.27e525b68307ep-22, 0x1.af629abe77a79p-26, 0x1.1f022989fa912p-29};

// sinh(x) = x + x^3 P(x^2); error 2^-61.8
static constant T SINH_TERMS[] = {
    0x1.5555555555556p-3, 0x1.111111111101ep-7, 0x1.a01a01a037268p-13, 0x1.71de3a3b06dbep-19,
    0x1.ae646ff4e4a27p-26, 0x1.6116f4b4f60ebp-33, 0x1.b5c88f5dcf884p-41};

// 2 atanh(x) = 2 x + x^3 P(x^2); error 2^-59.5
static constant T ATANH_TERMS[] = {
    0x1.5555555555592p-1, 0x1.999999997ff1ap-2, 0x1.24924941e1402p-2, 0x1.c71c521465e88p-3,
    0x1.74663ce8c4d95p-3, 0x1.39a1e9457903cp-3, 0x1.2f03b53a6c72p-3};

// 2 atanh(x) / ln 2 = (2 x + 2 x^3 / 3) / ln 2 + x^5 P(x^2); error 2^-66.3
static constant T PRECISE_LOG2_TERMS[] = {
    0x1.2776c50ef9d24p-1, 0x1.a61762a759843p-2, 0x1.484b1421990cbp-2, 0x1.0c9a63d6bc0ap-2,
    0x1.c69f8c1a82fa5p-3, 0x1.87b0c13f0c67ap-3, 0x1.85e9230819121p-3};

// sin(x) = x + x^3 P(x^2); error 2^-61.4
static constant T SIN_TERMS[] = {
    -0x1.5555555555555p-3, 0x1.11111111110c6p-7, -0x1.a01a01a014a99p-13, 0x1.71de3a5288954p-19,
    -0x1.ae6454c7dc497p-26, 0x1.6123c98f67f6p-33, -0x1.ae428d147fab6p-41, 0x1.88172da47788cp-49};

// sin(x) = x + x^3 P(x^2); error 2^-57.9
static constant T SHORT_SIN_TERMS[] = {
    -0x1.5555555555548p-3, 0x1.111111110f73p-7, -0x1.a01a019be920ep-13, 0x1.71de35552a5f7p-19,
    -0x1.ae5e4b82da327p-26, 0x1.5d8b5535cbff3p-33};

// cos(x) = 1 + x^2 P(x^2); error 2^-53.8
static constant T SHORT_COS_TERMS[] = {
    -0x1.fffffffffff95p-2, 0x1.555555554ef8dp-5, -0x1.6c16c163f87d4p-10, 0x1.a019f80cab202p-16,
    -0x1.27df3fa7264c7p-22, 0x1.1b89b7fbde268p-29};

// tan(x) = x + x^3 P(x^2); error 2^-56.2
static constant T TAN_TERMS[] = {
    0x1.55555555554efp-2, 0x1.11111111185e6p-3, 0x1.ba1ba1b44768ep-5, 0x1.664f49af1b3c1p-6,
    0x1.226e119f62568p-7, 0x1.d6d94dfa202ebp-9, 0x1.7d5a1e7e44ff3p-10, 0x1.3804fa7e4d04p-11,
    0x1.d1f5d2259748fp-13, 0x1.1f265f21ac64dp-13, -0x1.c4228713e968dp-16, 0x1.795e564138ffbp-14,
    -0x1.7acfbc189f81ep-15, 0x1.5f2a853d4c38bp-16};

// asin(x) = x + x^3 P(x^2); error 2^-55.9
static constant T ASIN_TERMS[] = {
    0x1.555555555539p-3, 0x1.333333336e831p-4, 0x1.6db6db427834dp-5, 0x1.f1c72c39d1ac5p-6,
    0x1.6e89f42912e1cp-6, 0x1.1c6be326199b1p-6, 0x1.c6fda1acef5fdp-7, 0x1.8ec3dc6eaa864p-7,
    0x1.abc7635ecc187p-8, 0x1.3ffa5f8cb8db5p-6, -0x1.09dc7bbb237abp-6, 0x1.0570bc30f580cp-5};

// atan(x) = x + x^3 P(x^2); error 2^-57.5
static constant T ATAN_TERMS[] = {
    -0x1.5555555555526p-2, 0x1.99999999955b2p-3, -0x1.249249237f4fap-3, 0x1.c71c717fcdb04p-4,
    -0x1.745d11ae58b34p-4, 0x1.3b136699091e7p-4, -0x1.110e511ec2f77p-4, 0x1.e1bba611ed201p-5,
    -0x1.ae5e713ea75fbp-5, 0x1.82dad275479fap-5, -0x1.59a3f106670bap-5, 0x1.2c2e3dc3c6252p-5,
    -0x1.e9f9a17787695p-6, 0x1.683c35c0bda13p-6, -0x1.c78e96141017bp-7, 0x1.d7b739fec6844p-8,
    -0x1.7a3761d315963p-9, 0x1.b3f74a29166p-11, -0x1.3f32eb9b93a59p-13, 0x1.bbe79d568cba3p-17};

// erfc(x) = e^(-x^2) t (1 + u P(u - 2)); t = 1 / (1 + x / 4), u = x t; error 2^-52.3
static constant T ERFC_TERMS[] = {
    -0x1.73b66a07b8f56p-2, 0x1.ed6dbb19179cdp-4, -0x1.277cb9afe15fap-5, 0x1.3a0ea844f2801p-7,
    -0x1.21528e52d8dd7p-9, 0x1.bc8a8801f67d3p-12, -0x1.075d6a6fb6bcep-14, 0x1.7abb3ec5ad351p-18,
    0x1.5d4079769af85p-23, -0x1.41ede55d1c154p-23, 0x1.4d679ea318391p-26, 0x1.2b3133042f19p-30,
    -0x1.683f30aea2214p-31, 0x1.5e478f489fb65p-35, 0x1.18fe79fe27134p-36, -0x1.6432623e446eep-39,
    -0x1.a20e9b756e6a7p-42, 0x1.d18df2e2064fdp-44, 0x1.9b0d31587c16fp-47, -0x1.bc658af87b7efp-49,
    -0x1.0b21e65a6c134p-51, 0x1.104d400240ac3p-57};

// erf(x) = x P(x^2); error 2^-56.0
static constant T ERF_TERMS[] = {
    0x1.20dd750429b6dp+0, -0x1.812746b03799dp-2, 0x1.ce2f21a03f8b8p-4, -0x1.b82ce311a972cp-6,
    0x1.565bcceed78d5p-8, -0x1.c02daeb653178p-11, 0x1.f9a2969a06879p-14, -0x1.f4c82c9bca57bp-17,
    0x1.b96b35354255cp-20, -0x1.5b8b496d8f662p-23, 0x1.d3d31867fea4p-27, -0x1.a214eba7cfb0cp-31};

// 1 / gamma(1 + x) = 1 + x P(x); error 2^-57.4
static constant T INVERSE_GAMMA_TERMS[] = {
    0x1.2788cfc6fb619p-1, -0x1.4fcf4026afa2ep-1, -0x1.5815e8fa2716fp-5, 0x1.5512320b44029p-3,
    -0x1.59af103c2f253p-5, -0x1.3b4af28494ba6p-7, 0x1.d919c52409bacp-8, -0x1.317112c4be443p-10,
    -0x1.c364f85477519p-13, 0x1.0c8a7606c7e07p-13, -0x1.51cfce4d2420dp-16, -0x1.4fa627754ca8ep-20,
    0x1.306cc8ea6f9a2p-20, -0x1.ba3265891be84p-23, 0x1.269f9b372cc58p-28, 0x1.6f6294249d7edp-28};

// lgamma(x) = (x - 1/2) ln x - x + ln(2 pi) / 2 + P(1 / x^2) / x; error 2^-58.6
static constant T STIRLING_TERMS[] = {
    0x1.555555555553fp-4, -0x1.6c16c16a1e36dp-9, 0x1.a019e8ab4c39dp-11, -0x1.37f32e42258f4p-11,
    0x1.a6e1efaa0ac5ap-11};

#endif

// 1 / (2 pi) in fixed point, with the binary point after the first word.
static constant ulong INVERSE_TURN_BITS[] = {
    0x0000000000000000, 0x28be60db9391054a, 0x7f09d5f47d4d3770, 0x36d8a5664f10e410,
    0x7f9458eaf7aef158, 0x6dc91b8e909374b8, 0x01924bba82746487, 0x3f877ac72c4a69cf,
    0xba208d7d4baed121, 0x3a671c09ad17df90, 0x4e64758e60d4ce7d, 0x272117e2ef7e4a0e,
    0xc7fe25fff7816603, 0xfbcbc462d6829b47, 0xdb4d9fb3c9f2c26d, 0xd3d18fd9a797fa8b,
    0x5d49eeb1faf97c5e, 0xcf41ce7de294a4ba, 0x9afed7ec47e35742, 0x1580cc11bf1edaeb};
// clang-format on
