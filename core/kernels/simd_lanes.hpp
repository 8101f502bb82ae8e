// Highway vectors as a lane type. Included once per instruction set, hence the toggling guard.
#if defined(BREAKEVEN_VECTOR_LANES) == defined(HWY_TARGET_TOGGLE)
#ifdef BREAKEVEN_VECTOR_LANES
#undef BREAKEVEN_VECTOR_LANES
#else
#define BREAKEVEN_VECTOR_LANES
#endif

#include <hwy/highway.h>

#include <breakeven/svd3_lanes.hpp>

HWY_BEFORE_NAMESPACE();
namespace breakeven::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// Two SIMD vectors processed together. The algorithm is one long dependency chain, and a second,
/// independent chain hides its instruction latency.
template <class T>
struct Pair {
  using Tag = hn::ScalableTag<T>;
  using Half = hn::Vec<Tag>;
  struct Mask {
    hn::Mask<Tag> low, high;
  };

  Half low, high;

  Pair(Half first, Half second) : low(first), high(second) {}
  explicit Pair(T all) : low(hn::Set(Tag(), all)), high(low) {}

  Pair operator-() const { return {hn::Neg(low), hn::Neg(high)}; }
  Pair operator+(const Pair& x) const { return {low + x.low, high + x.high}; }
  Pair operator-(const Pair& x) const { return {low - x.low, high - x.high}; }
  Pair operator*(const Pair& x) const { return {low * x.low, high * x.high}; }
  Mask operator<(const Pair& x) const { return {low < x.low, high < x.high}; }
};

}  // namespace breakeven::HWY_NAMESPACE

template <class T>
struct breakeven::lanes::Maths<breakeven::HWY_NAMESPACE::Pair<T>> {
  using Scalar = T;
  using L = HWY_NAMESPACE::Pair<T>;

  static L select(const L::Mask& which, const L& yes, const L& no) {
    return {IfThenElse(which.low, yes.low, no.low), IfThenElse(which.high, yes.high, no.high)};
  }
  static L abs(const L& x) { return {Abs(x.low), Abs(x.high)}; }
  static L larger(const L& x, const L& y) { return {Max(x.low, y.low), Max(x.high, y.high)}; }
  static L smaller(const L& x, const L& y) { return {Min(x.low, y.low), Min(x.high, y.high)}; }
  static L quotient(const L& x, const L& y) { return {x.low / y.low, x.high / y.high}; }

  static L inverse_root(const L& x) {
    if constexpr (sizeof(T) == 4 && (HWY_TARGET == HWY_AVX2 || HWY_TARGET == HWY_AVX3)) {
      const L guess{ApproximateReciprocalSqrt(x.low), ApproximateReciprocalSqrt(x.high)};
      const L miss = L(1) - x * guess * guess;
      // The AVX-512 estimate has 14 bits. That of AVX2 has 12 and needs a second term for 24.
      return guess + guess * (HWY_TARGET == HWY_AVX3 ? L(0.5) : L(0.5) + L(0.375) * miss) * miss;
    } else {
      return quotient(L(1), {Sqrt(x.low), Sqrt(x.high)});
    }
  }

  static L power_below(const L& x) {
    const L exponent(std::numeric_limits<T>::infinity());
    return {And(x.low, exponent.low), And(x.high, exponent.high)};
  }
  static L inverse_of_power(const L& x) { return {mirrored(x.low), mirrored(x.high)}; }

 private:
  static L::Half mirrored(L::Half power) {
    const hwy::HWY_NAMESPACE::RebindToUnsigned<typename L::Tag> bits;
    const auto one = BitCast(bits, L(1).low);
    return BitCast(typename L::Tag(), one + one - BitCast(bits, power));
  }
};
HWY_AFTER_NAMESPACE();

#endif
