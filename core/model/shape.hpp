#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace breakeven {

using Dims = std::vector<std::int64_t>;

/// One dimension as a non-decreasing function of `d`, such as `16d`, `d/2+1` or `d^2`.
class Formula {
 public:
  /// Throws InputError.
  explicit Formula(std::string_view text);

  /// Saturates at `limits::dimension + 1`.
  std::int64_t at(std::int64_t d) const;
  bool varies() const;
  /// The canonical form of the formula.
  std::string text() const;

 private:
  struct Monomial {
    std::int64_t factor = 1;
    std::int64_t divisor = 1;
    int power = 0;
  };
  static Monomial read_monomial(std::string_view& rest);

  std::vector<Monomial> monomials_;
  std::int64_t constant_ = 0;
};

/// All dimensions of a problem. Its size is the largest dimension that varies with `d`, or the
/// largest of all if none does. Not every size exists: `16d,d` has only multiples of 16.
class Shape {
 public:
  Shape() = default;
  /// Parses comma-separated formulas. Throws InputError.
  explicit Shape(std::string_view text);

  const std::string& text() const { return text_; }
  std::size_t rank() const { return formulas_.size(); }
  bool varies() const;

  /// The `d` of the smallest valid size that is at least `size`.
  std::int64_t d_for(std::int64_t size) const;
  Dims dims(std::int64_t size) const;
  /// The size that has exactly the dimensions `dimensions`, if any does.
  std::optional<std::int64_t> find_size(const Dims& dimensions) const;
  std::optional<std::int64_t> size_at_least(std::int64_t size) const;
  std::optional<std::int64_t> size_at_most(std::int64_t size) const;

  bool operator==(const Shape& other) const { return text_ == other.text_; }

 private:
  std::int64_t size_of(std::int64_t d) const;
  std::optional<std::int64_t> checked_size_of(std::int64_t d) const;

  std::vector<Formula> formulas_;
  std::string text_;
};

}  // namespace breakeven
