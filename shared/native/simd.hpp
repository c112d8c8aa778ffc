// The instruction sets, the choice among them at run time, and the same few operations on each.
//
// Code that is written once against Floats, Doubles and kWidth is included in each of the
// namespaces, between the matching TWINBENCH_BEGIN_* and TWINBENCH_END_TARGET.
#pragma once

#include <algorithm>
#include <cctype>
#include <cmath>
#include <cstdlib>
#include <stdexcept>
#include <string>

#if defined(__x86_64__) && defined(__GNUC__) && !defined(_WIN32) && !defined(TWINBENCH_GENERIC_ONLY)
// On Windows, GCC does not align the stack for wide registers.
#define TWINBENCH_X86 1
#include <immintrin.h>
#define TWINBENCH_PRAGMA(text) _Pragma(#text)
#ifdef __clang__
#define TWINBENCH_BEGIN_TARGET(names) \
    TWINBENCH_PRAGMA(clang attribute push(__attribute__((target(names))), apply_to = function))
#define TWINBENCH_END_TARGET TWINBENCH_PRAGMA(clang attribute pop)
#else
#define TWINBENCH_BEGIN_TARGET(names) \
    TWINBENCH_PRAGMA(GCC push_options) TWINBENCH_PRAGMA(GCC target(names))
#define TWINBENCH_END_TARGET TWINBENCH_PRAGMA(GCC pop_options)
#endif
#define TWINBENCH_BEGIN_AVX2 TWINBENCH_BEGIN_TARGET("avx2,fma")
#define TWINBENCH_BEGIN_AVX512 TWINBENCH_BEGIN_TARGET("avx512f,avx2,fma")
#endif

namespace twinbench {

enum class Simd { generic, avx2, avx512 };

inline const char* name_of(Simd simd) {
    const char* names[] = {"generic", "avx2", "avx512"};
    return names[static_cast<int>(simd)];
}

inline Simd widest_simd() {
#ifdef TWINBENCH_X86
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) {
        return __builtin_cpu_supports("avx512f") ? Simd::avx512 : Simd::avx2;
    }
#endif
    return Simd::generic;
}

// The widest set that this processor has, unless TWINBENCH_SIMD names another.
inline Simd chosen_simd() {
    const char* setting = std::getenv("TWINBENCH_SIMD");
    if (!setting || !*setting) return widest_simd();
    std::string wanted = setting, choices;
    for (char& letter : wanted) letter = char(std::tolower(static_cast<unsigned char>(letter)));
    for (Simd simd : {Simd::generic, Simd::avx2, Simd::avx512}) {
        if (simd > widest_simd()) break;
        if (wanted == name_of(simd)) return simd;
        choices += (choices.empty() ? "" : ", ") + std::string(name_of(simd));
    }
    throw std::invalid_argument("TWINBENCH_SIMD is '" + std::string(setting) +
                                "'. Unset it, or choose what this processor has: " + choices + ".");
}

inline int lowest_bit(unsigned bits) {
#ifdef __GNUC__
    return __builtin_ctz(bits);
#else
    int position = 0;
    while (!(bits >> position & 1)) ++position;
    return position;
#endif
}

// Floats has kWidth lanes and Doubles half as many. Both have +, - and *. Loads are aligned.
namespace generic {

constexpr int kWidth = 4;

#ifdef __GNUC__
// These become NEON on Arm and SSE2 on x86.
typedef float Floats __attribute__((vector_size(16)));
typedef double Doubles __attribute__((vector_size(16)));
template <class V>
V lesser(V a, V b) {
    return a < b ? a : b;
}
template <class V>
V greater(V a, V b) {
    return a > b ? a : b;
}
#else
template <class T, int N>
struct Lanes {
    T lanes[N];
    T operator[](int k) const { return lanes[k]; }
};
using Floats = Lanes<float, 4>;
using Doubles = Lanes<double, 2>;
#define TWINBENCH_LANEWISE(name, expression)                   \
    template <class T, int N>                                  \
    Lanes<T, N> name(Lanes<T, N> a, Lanes<T, N> b) {           \
        for (int k = 0; k < N; ++k) a.lanes[k] = (expression); \
        return a;                                              \
    }
TWINBENCH_LANEWISE(operator+, a[k] + b[k])
TWINBENCH_LANEWISE(operator-, a[k] - b[k])
TWINBENCH_LANEWISE(operator*, a[k] * b[k])
TWINBENCH_LANEWISE(lesser, a[k] < b[k] ? a[k] : b[k])
TWINBENCH_LANEWISE(greater, a[k] > b[k] ? a[k] : b[k])
#endif

inline Floats load(const float* at) { return Floats{at[0], at[1], at[2], at[3]}; }
inline Doubles load(const double* at) { return Doubles{at[0], at[1]}; }
inline void store(float* at, Floats a) {
    for (int k = 0; k < 4; ++k) at[k] = a[k];
}
inline void store(double* at, Doubles a) {
    for (int k = 0; k < 2; ++k) at[k] = a[k];
}
inline Floats splat(float a) { return Floats{a, a, a, a}; }
inline Doubles splat(double a) { return Doubles{a, a}; }
inline Floats multiply_add(Floats a, Floats b, Floats c) { return a * b + c; }
inline Floats root(Floats a) {
    return Floats{std::sqrt(a[0]), std::sqrt(a[1]), std::sqrt(a[2]), std::sqrt(a[3])};
}
inline Doubles root(Doubles a) { return Doubles{std::sqrt(a[0]), std::sqrt(a[1])}; }
inline unsigned at_most(Floats a, Floats b) {
    return (a[0] <= b[0]) | (a[1] <= b[1]) << 1 | (a[2] <= b[2]) << 2 | (a[3] <= b[3]) << 3;
}
inline float least(Floats a) { return std::min(std::min(a[0], a[1]), std::min(a[2], a[3])); }
inline double least(Doubles a) { return std::min(a[0], a[1]); }

}  // namespace generic

#ifdef TWINBENCH_X86
TWINBENCH_BEGIN_AVX2
namespace avx2 {

constexpr int kWidth = 8;
using Floats = __m256;
using Doubles = __m256d;

inline Floats load(const float* at) { return _mm256_load_ps(at); }
inline Doubles load(const double* at) { return _mm256_load_pd(at); }
inline void store(float* at, Floats a) { _mm256_store_ps(at, a); }
inline void store(double* at, Doubles a) { _mm256_store_pd(at, a); }
inline Floats splat(float a) { return _mm256_set1_ps(a); }
inline Doubles splat(double a) { return _mm256_set1_pd(a); }
inline Floats lesser(Floats a, Floats b) { return _mm256_min_ps(a, b); }
inline Doubles lesser(Doubles a, Doubles b) { return _mm256_min_pd(a, b); }
inline Floats greater(Floats a, Floats b) { return _mm256_max_ps(a, b); }
inline Floats multiply_add(Floats a, Floats b, Floats c) { return _mm256_fmadd_ps(a, b, c); }
inline Floats root(Floats a) { return _mm256_sqrt_ps(a); }
inline Doubles root(Doubles a) { return _mm256_sqrt_pd(a); }
inline unsigned at_most(Floats a, Floats b) {
    return _mm256_movemask_ps(_mm256_cmp_ps(a, b, _CMP_LE_OQ));
}
inline float least(Floats a) {
    __m128 half = _mm_min_ps(_mm256_castps256_ps128(a), _mm256_extractf128_ps(a, 1));
    half = _mm_min_ps(half, _mm_movehl_ps(half, half));
    return _mm_cvtss_f32(_mm_min_ss(half, _mm_movehdup_ps(half)));
}
inline double least(Doubles a) {
    const __m128d half = _mm_min_pd(_mm256_castpd256_pd128(a), _mm256_extractf128_pd(a, 1));
    return _mm_cvtsd_f64(_mm_min_sd(half, _mm_unpackhi_pd(half, half)));
}

}  // namespace avx2
TWINBENCH_END_TARGET

TWINBENCH_BEGIN_AVX512
namespace avx512 {

constexpr int kWidth = 16;
using Floats = __m512;
using Doubles = __m512d;

inline Floats load(const float* at) { return _mm512_load_ps(at); }
inline Doubles load(const double* at) { return _mm512_load_pd(at); }
inline void store(float* at, Floats a) { _mm512_store_ps(at, a); }
inline void store(double* at, Doubles a) { _mm512_store_pd(at, a); }
inline Floats splat(float a) { return _mm512_set1_ps(a); }
inline Doubles splat(double a) { return _mm512_set1_pd(a); }
inline Floats lesser(Floats a, Floats b) { return _mm512_min_ps(a, b); }
inline Doubles lesser(Doubles a, Doubles b) { return _mm512_min_pd(a, b); }
inline Floats greater(Floats a, Floats b) { return _mm512_max_ps(a, b); }
inline Floats multiply_add(Floats a, Floats b, Floats c) { return _mm512_fmadd_ps(a, b, c); }
inline Floats root(Floats a) { return _mm512_sqrt_ps(a); }
inline Doubles root(Doubles a) { return _mm512_sqrt_pd(a); }
inline unsigned at_most(Floats a, Floats b) { return _mm512_cmp_ps_mask(a, b, _CMP_LE_OQ); }
inline float least(Floats a) { return _mm512_reduce_min_ps(a); }
inline double least(Doubles a) { return _mm512_reduce_min_pd(a); }

}  // namespace avx512
TWINBENCH_END_TARGET
#endif

}  // namespace twinbench
