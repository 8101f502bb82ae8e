#include "core/analysis/cost_curve.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>

namespace breakeven {
namespace {

constexpr std::size_t min_in_regime = 12;
constexpr std::size_t cuts_tried = 24;
/// A split must reduce the error by this fraction; smaller reductions only fit noise.
constexpr double min_gain = 0.08;

double product_of_dims(const Dims& dims, const CostCurve::Term& term) {
  double product = 1;
  for (const std::size_t index : term) product *= static_cast<double>(dims[index]);
  return product;
}

std::vector<CostCurve::Term> terms_up_to(const std::vector<int>& degrees) {
  std::vector<CostCurve::Term> terms(1);
  for (std::size_t index = 0; index < degrees.size(); ++index) {
    for (std::size_t i = 0, count = terms.size() * degrees[index]; i < count; ++i) {
      CostCurve::Term higher = terms[i];
      higher.push_back(index);
      terms.push_back(std::move(higher));
    }
  }
  return terms;
}

/// A timing's terms, each divided by its seconds, so that a perfect fit sums them to 1.
struct Observation {
  const Timing* timing = nullptr;
  std::vector<double> terms;
};

struct RegressionFit {
  std::vector<double> weights;
  double error = 0;  ///< The sum of the absolute log residuals.
  double squared_error = 0;
};

/// Non-negative least squares by coordinate descent, starting from `weights`.
void descend(const std::vector<std::vector<double>>& gram, const std::vector<double>& target,
             std::vector<double>& weights) {
  for (int sweep = 0; sweep < 100; ++sweep) {
    for (std::size_t i = 0; i < weights.size(); ++i) {
      const double fitted =
          std::inner_product(weights.begin(), weights.end(), gram[i].begin(), 0.0);
      weights[i] = std::max(0.0, weights[i] + (target[i] - fitted) / gram[i][i]);
    }
  }
}

/// Iterative reweighting minimizes absolute log residuals, which is robust to outliers.
RegressionFit fit_regression(std::span<const Observation> observations) {
  const std::size_t count = observations.front().terms.size();
  RegressionFit fit{std::vector<double>(count)};
  std::vector<double> emphasis(observations.size(), 1);
  for (int round = 0; round < 3; ++round) {
    std::vector gram(count, std::vector<double>(count));
    std::vector<double> target(count);
    for (std::size_t at = 0; at < observations.size(); ++at) {
      const std::vector<double>& terms = observations[at].terms;
      for (std::size_t i = 0; i < count; ++i) {
        target[i] += emphasis[at] * terms[i];
        for (std::size_t j = 0; j < count; ++j) gram[i][j] += emphasis[at] * terms[i] * terms[j];
      }
    }
    descend(gram, target, fit.weights);
    fit.error = fit.squared_error = 0;
    for (std::size_t at = 0; at < observations.size(); ++at) {
      const double ratio = std::inner_product(fit.weights.begin(), fit.weights.end(),
                                              observations[at].terms.begin(), 0.0);
      const double miss = std::abs(std::log(ratio));
      fit.error += miss;
      fit.squared_error += miss * miss;
      emphasis[at] = 1 / (std::max(miss, 0.1) * ratio);
    }
  }
  return fit;
}

void sort_by(std::span<Observation> observations, const CostCurve::Term& term) {
  std::ranges::stable_sort(observations, [&term](const Observation& a, const Observation& b) {
    return product_of_dims(a.timing->dims, term) < product_of_dims(b.timing->dims, term);
  });
}

struct TreeSplit {
  CostCurve::Term term;
  std::size_t index = 0;
  double limit = 0;
};

/// The best split on one dimension or on the product of all, if its total error is below `error`.
std::optional<TreeSplit> best_cut(std::span<Observation> observations, double error) {
  const std::size_t rank = observations.front().timing->dims.size();
  std::optional<TreeSplit> best;
  for (std::size_t i = 0; i <= rank; ++i) {
    CostCurve::Term term(i < rank ? 1 : rank);
    std::ranges::iota(term, i % rank);
    sort_by(observations, term);
    const auto value = [&](std::size_t index) {
      return product_of_dims(observations[index].timing->dims, term);
    };
    std::optional<std::size_t> best_index;
    const auto scan = [&](std::size_t first, std::size_t last, std::size_t stride) {
      for (std::size_t index = std::max(first, min_in_regime);
           index <= last && index + min_in_regime <= observations.size(); ++index) {
        if (value(index - 1) == value(index)) continue;
        const double remaining = fit_regression(observations.first(index)).error +
                                 fit_regression(observations.subspan(index)).error;
        if (remaining < error) {
          error = remaining;
          best = {term, index, std::sqrt(value(index - 1) * value(index))};
          best_index = index;
        }
        index += stride;
      }
    };
    // Libraries switch kernels at exact sizes, so the best coarse split is refined.
    for (std::size_t stride = observations.size() / cuts_tried, first = 0,
                     last = observations.size();
         ; stride /= 4) {
      scan(first, last, stride);
      if (!best_index || stride == 0) break;
      first = *best_index - std::min(*best_index, stride);
      last = *best_index + stride;
    }
  }
  return best;
}

}  // namespace

CostCurve::CostCurve(std::span<const Timing> timings, const std::vector<int>& degrees,
                     int max_depth)
    : terms_(terms_up_to(degrees)) {
  std::vector<Observation> observations;
  for (const Timing& timing : timings) {
    Observation& observation = observations.emplace_back(Observation{&timing});
    for (const Term& term : terms_)
      observation.terms.push_back(product_of_dims(timing.dims, term) / timing.seconds);
  }
  // `nodes_[i]` is the node of `parts[i]`.
  std::vector<std::pair<std::span<Observation>, int>> parts{{observations, 0}};
  while (nodes_.size() < parts.size()) {
    const auto [part, depth] = parts[nodes_.size()];
    RegressionFit fit = fit_regression(part);
    const std::optional<TreeSplit> cut =
        depth < max_depth ? best_cut(part, (1 - min_gain) * fit.error) : std::nullopt;
    if (!cut) {
      nodes_.push_back(
          {.weights = std::move(fit.weights),
           .log_error = std::sqrt(fit.squared_error / static_cast<double>(part.size()))});
      continue;
    }
    sort_by(part, cut->term);
    nodes_.push_back({{}, cut->term, cut->limit, parts.size(), parts.size() + 1});
    parts.emplace_back(part.first(cut->index), depth + 1);
    parts.emplace_back(part.subspan(cut->index), depth + 1);
  }
}

double CostCurve::seconds(const Dims& dims) const {
  const Node* node = &nodes_.front();
  while (node->weights.empty())
    node = &nodes_[product_of_dims(dims, node->term) < node->limit ? node->below : node->above];
  double sum = 0;
  for (std::size_t i = 0; i < terms_.size(); ++i)
    sum += node->weights[i] * product_of_dims(dims, terms_[i]);
  return sum;
}

CostCurve CostCurve::shift_by_error(double error_multiple) const {
  CostCurve shifted = *this;
  for (Node& node : shifted.nodes_) {
    for (double& weight : node.weights) weight *= std::exp(error_multiple * node.log_error);
  }
  return shifted;
}

}  // namespace breakeven
