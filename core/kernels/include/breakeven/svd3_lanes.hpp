// The 3x3 SVD algorithm, generic over a lane type: float, double, or a SIMD vector of either. It
// can also be called from a user's loop or CUDA kernel.
//
// The algorithm is non-iterative and branch-free. The eigenvalue of A^T A that is furthest from the
// other two is a well-conditioned root of a cubic, and yields the first right singular vector.
// Deflating by that vector gives the first singular value and a 2x2 block with a closed-form SVD.
// Only the first vector comes from A^T A, so squaring A does not increase the error of the small
// singular values relative to the largest.
#pragma once

#include <cmath>
#include <cstdint>
#include <cstring>
#include <limits>
#include <type_traits>

// Always inlined, so that the code is compiled for the caller's instruction set.
#ifdef __CUDACC__
#define BREAKEVEN_LANE_FUNCTION __host__ __device__ __forceinline__
#else
#define BREAKEVEN_LANE_FUNCTION [[gnu::always_inline]] inline
#endif

namespace breakeven::lanes {

/// The operations required of a lane type besides + - * < and construction from a scalar.
template <class T>
struct Maths {
  using Scalar = T;

  BREAKEVEN_LANE_FUNCTION static T select(bool which, T yes, T no) { return which ? yes : no; }
  BREAKEVEN_LANE_FUNCTION static T abs(T x) { return std::fabs(x); }
#ifdef __CUDA_ARCH__
  BREAKEVEN_LANE_FUNCTION static T larger(T x, T y) { return fmax(x, y); }
  BREAKEVEN_LANE_FUNCTION static T smaller(T x, T y) { return fmin(x, y); }
#else
  BREAKEVEN_LANE_FUNCTION static T larger(T x, T y) { return x < y ? y : x; }
  BREAKEVEN_LANE_FUNCTION static T smaller(T x, T y) { return y < x ? y : x; }
#endif

  /// x / y, for `y` from 1 to 4.
  BREAKEVEN_LANE_FUNCTION static T quotient(T x, T y) {
#ifdef __CUDA_ARCH__
    if constexpr (std::is_same_v<T, float>) return __fdividef(x, y);
#endif
    return x / y;
  }

  BREAKEVEN_LANE_FUNCTION static T inverse_root(T x) {
#ifdef __CUDA_ARCH__
    return rsqrt(x);
#else
    return 1 / std::sqrt(x);
#endif
  }

  /// The largest power of two <= `x`, for a positive normal `x`: clears the mantissa bits.
  BREAKEVEN_LANE_FUNCTION static T power_below(T x) {
    return as<T>(as<Bits>(x) & as<Bits>(static_cast<T>(HUGE_VALF)));
  }
  BREAKEVEN_LANE_FUNCTION static T inverse_of_power(T x) {
    return as<T>(2 * as<Bits>(T{1}) - as<Bits>(x));
  }

 private:
  using Bits = std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>;

  template <class To, class From>
  BREAKEVEN_LANE_FUNCTION static To as(From from) {
    To to;
    std::memcpy(&to, &from, sizeof to);
    return to;
  }
};

template <class L>
struct Vector {
  L x, y, z;
};

/// Three vectors: the rows of a matrix, or a right-handed orthonormal basis.
template <class L>
using Triple = Vector<Vector<L>>;

/// A = u diag(s) v^T. `u` and `v` are stored by rows.
template <class L>
struct Factors {
  Triple<L> u;
  Vector<L> s;
  Triple<L> v;
};

template <class L>
class Svd3 {
 public:
  BREAKEVEN_LANE_FUNCTION static Factors<L> of(const Triple<L>& matrix) {
    // Scale by a power of two, which is exact, so the largest entry is near 1 and no square
    // overflows.
    const L largest = M::larger(M::larger(peak(matrix.x), peak(matrix.y)), peak(matrix.z));
    const L scale =
        M::power_below(M::smaller(M::larger(largest, L(min_normal)), L(1 / min_normal)));
    const L inverse = M::inverse_of_power(scale);
    const Triple<L> a{times(matrix.x, inverse), times(matrix.y, inverse), times(matrix.z, inverse)};

    const Triple<L> v = basis_from(first_right_vector(transposed(a)));
    const Polar first = polar(applied(a, v.x));
    const Triple<L> u = basis_from(first.direction);

    // The remaining block [p q; r s] is a scaled rotation plus a scaled reflection.
    const V second = applied(a, v.y);
    const V third = applied(a, v.z);
    const L p = dot(u.y, second);
    const L q = dot(u.y, third);
    const L r = dot(u.z, second);
    const L s = dot(u.z, third);
    const Arrow rotation = arrow(p + s, r - q);
    const Arrow reflection = arrow(p - s, r + q);
    const Arrow left = halfway(rotation, reflection);
    const Arrow right{left.cos * rotation.cos + left.sin * rotation.sin,
                      left.sin * rotation.cos - left.cos * rotation.sin, L(1)};

    const L s2 = (rotation.length + reflection.length) * L(0.5);
    const L s3 = (rotation.length - reflection.length) * L(0.5);
    // Rounding can leave s1 just below s2 where they are equal.
    return {transposed(turned(u, left)), times({M::larger(first.length, s2), s2, s3}, scale),
            transposed(turned(v, right))};
  }

 private:
  using M = Maths<L>;
  using T = typename M::Scalar;  // NOLINT(readability-redundant-typename): C++17
  using V = Vector<L>;

  static constexpr T min_normal = std::numeric_limits<T>::min();
  /// A squared length below this threshold is far below roundoff and close to underflow.
  static constexpr T negligible = min_normal * T{0x1p26};

  struct Polar {
    V direction;
    L length;
  };
  struct Arrow {
    L cos, sin, length;
  };

  BREAKEVEN_LANE_FUNCTION static L dot(const V& a, const V& b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
  }
  BREAKEVEN_LANE_FUNCTION static L peak(const V& a) {
    return M::larger(M::larger(M::abs(a.x), M::abs(a.y)), M::abs(a.z));
  }
  BREAKEVEN_LANE_FUNCTION static V times(const V& a, const L& factor) {
    return {a.x * factor, a.y * factor, a.z * factor};
  }
  BREAKEVEN_LANE_FUNCTION static V mixed(const V& a, const L& of_a, const V& b, const L& of_b) {
    return {a.x * of_a + b.x * of_b, a.y * of_a + b.y * of_b, a.z * of_a + b.z * of_b};
  }
  template <class Mask>
  BREAKEVEN_LANE_FUNCTION static V either(const Mask& which, const V& yes, const V& no) {
    return {M::select(which, yes.x, no.x), M::select(which, yes.y, no.y),
            M::select(which, yes.z, no.z)};
  }
  BREAKEVEN_LANE_FUNCTION static V applied(const Triple<L>& rows, const V& a) {
    return {dot(rows.x, a), dot(rows.y, a), dot(rows.z, a)};
  }
  BREAKEVEN_LANE_FUNCTION static Triple<L> transposed(const Triple<L>& a) {
    return {{a.x.x, a.y.x, a.z.x}, {a.x.y, a.y.y, a.z.y}, {a.x.z, a.y.z, a.z.z}};
  }
  /// `basis` rotated about its first vector by the angle of `by`.
  BREAKEVEN_LANE_FUNCTION static Triple<L> turned(const Triple<L>& basis, const Arrow& by) {
    return {basis.x, mixed(basis.y, by.cos, basis.z, by.sin),
            mixed(basis.z, by.cos, basis.y, -by.sin)};
  }

  /// Normalizes the vector (first, others...) in place and returns its original length. A vector of
  /// negligible length becomes the first unit vector.
  template <class... Others>
  BREAKEVEN_LANE_FUNCTION static L normalise(L& first, Others&... others) {
    const L square = ((first * first) + ... + (others * others));
    const auto is_nothing = square < L(negligible);
    const L factor = M::select(is_nothing, L(0), M::inverse_root(square));
    first = M::select(is_nothing, L(1), first * factor);
    ((others = others * factor), ...);
    return square * factor;
  }
  BREAKEVEN_LANE_FUNCTION static Polar polar(const V& vector) {
    V a = vector;
    const L length = normalise(a.x, a.y, a.z);
    return {a, length};
  }
  BREAKEVEN_LANE_FUNCTION static Arrow arrow(L x, L y) {
    const L length = normalise(x, y);
    return {x, y, length};
  }
  /// Normalizes `a`, whose length must be far from zero.
  BREAKEVEN_LANE_FUNCTION static V unit(const V& a) { return times(a, M::inverse_root(dot(a, a))); }

  /// The bisector of `a` and `b`, up to sign. If they are over 90 degrees apart their sum suffers
  /// cancellation, so the normal to their difference is used.
  BREAKEVEN_LANE_FUNCTION static Arrow halfway(const Arrow& a, const Arrow& b) {
    const auto apart = a.cos * b.cos + a.sin * b.sin < L(0);
    const L x = M::select(apart, b.sin - a.sin, a.cos + b.cos);
    const L y = M::select(apart, a.cos - b.cos, a.sin + b.sin);
    const L factor = M::inverse_root(x * x + y * y);
    return {x * factor, y * factor, L(1)};
  }

  /// Extends the unit vector `a` to a basis, by the reflection that maps the first axis to `a`.
  BREAKEVEN_LANE_FUNCTION static Triple<L> basis_from(const V& a) {
    const L sign = M::select(a.x < L(0), L(-1), L(1));
    const L factor = M::quotient(L(-1), L(1) + M::abs(a.x));
    const L y = a.y * factor;
    const L z = a.z * factor;
    return {a,
            {-a.y, sign * (L(1) + y * a.y), sign * (y * a.z)},
            {-sign * a.z, y * a.z, L(1) + z * a.z}};
  }

  /// The largest root of x^3 - x = d, for d from 0 to 2 / sqrt(27).
  BREAKEVEN_LANE_FUNCTION static L outer_root(const L& d) {
    // Polynomial fit with error 1.3e-8, in independent pairs of terms (Estrin's scheme).
    const L d2 = d * d;
    const L x =
        line(1.000000013, 0.499995593, d) + d2 * line(-0.374744247, 0.494223417, d) +
        d2 * d2 * (line(-0.753801696, 1.055142275, d) + d2 * line(-1.05197793, 0.510898795, d));
    if constexpr (sizeof(T) == 4) return x;
    return x - M::quotient(x * (x * x - L(1)) - d, L(3) * (x * x) - L(1));  // Newton's step.
  }
  BREAKEVEN_LANE_FUNCTION static L line(double at_zero, double slope, const L& x) {
    return L(static_cast<T>(at_zero)) + L(static_cast<T>(slope)) * x;
  }

  /// A unit eigenvector of A^T A for its largest eigenvalue. If that eigenvalue is nearly repeated
  /// the vector is ill-conditioned, but its residual is still at roundoff, which is sufficient.
  BREAKEVEN_LANE_FUNCTION static V first_right_vector(const Triple<L>& columns) {
    // B is A^T A shifted by its mean eigenvalue and scaled so that its eigenvalues solve x^3 - x =
    // det B. Its diagonal is stored as two differences, so the trace stays zero under rounding.
    // NOLINTNEXTLINE(modernize-use-std-numbers): this header is C++17
    const L root_third(T(0.57735026918962576));
    const L second = dot(columns.y, columns.y);
    const L third = dot(columns.z, columns.z);
    L along = (dot(columns.x, columns.x) - (second + third) * L(0.5)) * root_third;
    L across = (second - third) * L(0.5);
    L xy = dot(columns.x, columns.y);
    L xz = dot(columns.x, columns.z);
    L yz = dot(columns.y, columns.z);
    normalise(along, across, xy, xz, yz);
    along = along * root_third;
    const Triple<L> b{{along + along, xy, xz}, {xy, across - along, yz}, {xz, yz, -across - along}};
    const L determinant =
        b.x.x * (b.y.y * b.z.z - yz * yz) + xy * (L(2) * xz * yz - xy * b.z.z) - b.y.y * (xz * xz);

    // The eigenvalue `outer` is at least 1 from the others. Every row of adj(B - outer I) is
    // parallel to its eigenvector, and the row with the largest diagonal entry is far from zero.
    const auto is_smallest = determinant < L(0);
    const L root = outer_root(M::abs(determinant));
    const L outer = M::select(is_smallest, -root, root);
    const V d{b.x.x - outer, b.y.y - outer, b.z.z - outer};
    const V diagonal{d.y * d.z - yz * yz, d.x * d.z - xz * xz, d.x * d.y - xy * xy};
    const V off{xy * xz - d.x * yz, xy * yz - d.y * xz, xz * yz - d.z * xy};
    const V upper =
        either(diagonal.x < diagonal.y, {off.z, diagonal.y, off.x}, {diagonal.x, off.z, off.y});
    const Triple<L> e = basis_from(unit(
        either(M::larger(diagonal.x, diagonal.y) < diagonal.z, {off.y, off.x, diagonal.z}, upper)));

    // If `outer` is the smallest eigenvalue, the eigenvector of the largest lies in the plane
    // orthogonal to e.x, where B has trace -outer.
    const V image = applied(b, e.y);
    const Arrow twice = arrow(dot(e.y, image) + outer * L(0.5), dot(e.z, image));
    const auto is_obtuse = twice.cos < L(0);
    const L longer = L(1) + M::abs(twice.cos);
    const V in_plane = mixed(e.y, M::select(is_obtuse, twice.sin, longer), e.z,
                             M::select(is_obtuse, longer, twice.sin));
    return unit(either(is_smallest, in_plane, e.x));
  }
};

template <class Store, class L>
BREAKEVEN_LANE_FUNCTION void store_row(const Store& store, int index, const Vector<L>& row) {
  store(index, row.x);
  store(index + 1, row.y);
  store(index + 2, row.z);
}

/// Decomposes the matrix whose row-major entries are `load(0)` to `load(8)`, and passes the 21
/// elements of U, s and V to `store(index, value)`.
template <class Load, class Store>
BREAKEVEN_LANE_FUNCTION void svd3(const Load& load, const Store& store) {
  const auto [u, s, v] = Svd3<std::decay_t<decltype(load(0))>>::of(
      {{load(0), load(1), load(2)}, {load(3), load(4), load(5)}, {load(6), load(7), load(8)}});
  store_row(store, 0, u.x);
  store_row(store, 3, u.y);
  store_row(store, 6, u.z);
  store_row(store, 9, s);
  store_row(store, 12, v.x);
  store_row(store, 15, v.y);
  store_row(store, 18, v.z);
}

}  // namespace breakeven::lanes
