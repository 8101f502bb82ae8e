#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "core/model/shape.hpp"

namespace breakeven {

struct Timing {
  Dims dims;
  double seconds = 0;
};

/// Seconds per call as a function of the dimensions. Libraries switch kernels and threads with
/// size, so the dimensions are divided into regimes. In each, the time is a sum of products of
/// dimensions, such as a + b MK + c MNK, with no negative weight.
class CostCurve {
 public:
  /// A monomial: the product of the dimensions at these indices, which may repeat.
  using Term = std::vector<std::size_t>;

  struct Node {
    /// A leaf (a regime) has one weight for each term. An inner node splits at `term < limit`.
    std::vector<double> weights;
    Term term;
    double limit = 0;
    std::size_t below = 0;
    std::size_t above = 0;
    double log_error = 0;  ///< For a leaf: the root mean square of its log residuals.
  };

  /// Needs at least one timing. `degrees` holds the highest power of each dimension. There are at
  /// most 2 to the power of `max_depth` regimes.
  CostCurve(std::span<const Timing> timings, const std::vector<int>& degrees, int max_depth = 3);

  double seconds(const Dims& dims) const;
  /// This curve with each regime moved up by `error_multiple` times its error, or down if negative.
  CostCurve shift_by_error(double error_multiple) const;
  const std::vector<Term>& terms() const { return terms_; }
  /// The root comes first.
  const std::vector<Node>& nodes() const { return nodes_; }

 private:
  std::vector<Term> terms_;
  std::vector<Node> nodes_;
};

}  // namespace breakeven
