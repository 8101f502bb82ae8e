#include "gui/plot/scale.hpp"

#include <cmath>
#include <format>

namespace breakeven::gui {
namespace {

std::string shortest(double value) {
  if (value == 0) return "0";
  const int magnitude = static_cast<int>(std::floor(std::log10(std::abs(value))));
  if (magnitude < -5 || magnitude > 8) return std::format("{:.6g}", value);
  std::string text = std::format("{:.{}f}", value, std::max(1, 6 - magnitude));
  text.erase(text.find_last_not_of('0') + 1);
  if (text.back() == '.') text.pop_back();
  return text;
}

std::string tickLabel(double value, Notation notation) {
  if (notation == Notation::scientific && value > 0) {
    const double exponent = std::floor(std::log10(value) + 1e-9);
    return std::format("{}e{:03.0f}", shortest(value / std::pow(10, exponent)), exponent);
  }
  if (notation == Notation::factor) return shortest(value) + "×";
  if (notation == Notation::percent) return shortest(value) + "%";
  if (notation != Notation::seconds || value == 0) return shortest(value);
  for (const char* name : {" s", " ms", " µs"}) {
    if (value > 0.9999999) return shortest(value) + name;
    value *= 1000;
  }
  return shortest(value) + " ns";
}

/// Uses Ki, Mi and Gi, for powers of two on an axis that reaches 2^20.
std::string binaryLabel(double value) {
  for (const char* prefix : {"", " Ki", " Mi"}) {
    if (value < 1024) return shortest(value) + prefix;
    value /= 1024;
  }
  return shortest(value) + " Gi";
}

bool spreadOut(const std::vector<double>& values, const Scale& scale, double gap) {
  return std::ranges::adjacent_find(values, [&](double one, double next) {
           return scale.toUnit(next) - scale.toUnit(one) < gap;
         }) == values.end();
}

std::vector<double> evenSteps(const Scale& scale, double gap, bool whole) {
  const auto [low, high] = scale.range;
  const double minimum = std::max((high - low) * gap, whole ? 1.0 : 0.0);
  for (double decade = std::pow(10, std::floor(std::log10(minimum)));; decade *= 10) {
    for (const double step : {decade, 2 * decade, 5 * decade}) {
      if (step < minimum) continue;
      std::vector<double> values;
      for (double n = std::ceil(low / step - 1e-9); n * step <= high + step * 1e-9; ++n) {
        values.push_back(n * step);
      }
      if (spreadOut(values, scale, gap)) return values;
    }
  }
}

std::vector<double> powers(const Range& range, double base, const std::vector<double>& factors) {
  std::vector<double> values;
  const double first = std::floor(std::log(range.low) / std::log(base));
  for (double n = first; std::pow(base, n) <= range.high * (1 + 1e-9); ++n) {
    for (const double factor : factors) {
      const double value = factor * std::pow(base, n);
      if (value >= range.low * (1 - 1e-9) && value <= range.high * (1 + 1e-9)) {
        values.push_back(value);
      }
    }
  }
  return values;
}

/// Drops each value closer than `gap` to the last one kept.
std::vector<double> spacedApart(const std::vector<double>& values, const Scale& scale, double gap) {
  std::vector<double> kept;
  for (const double value : values) {
    if (kept.empty() || spreadOut({kept.back(), value}, scale, gap)) kept.push_back(value);
  }
  return kept;
}

std::vector<double> logSteps(const Scale& scale, double gap, bool whole) {
  const Range range{whole ? std::max(scale.range.low, 1.0) : scale.range.low, scale.range.high};
  if (!whole) {
    std::vector<double> values = powers(range, 10, {1, 2, 5});
    if (spreadOut(values, scale, gap)) return values;
  }
  for (int stride = 1;; ++stride) {
    const std::vector<double> values = powers(range, std::pow(whole ? 2 : 10, stride), {1});
    if (!spreadOut(values, scale, gap)) continue;
    // A single tick does not define the scale, so fall back to 1-2-5 steps.
    return values.size() > 1 || whole ? values
                                      : spacedApart(powers(range, 10, {1, 2, 5}), scale, gap);
  }
}

}  // namespace

double Scale::toUnit(double value) const {
  if (!log) return (value - range.low) / (range.high - range.low);
  return std::log(std::max(value, 1e-100) / range.low) / std::log(range.high / range.low);
}

double Scale::fromUnit(double unit) const {
  return log ? range.low * std::pow(range.high / range.low, unit)
             : range.low + unit * (range.high - range.low);
}

Scale scaleAround(Range data, bool log, double margin) {
  if (data.empty() || data.high <= 0) data = {1, 1000};
  if (!log) return {{0, data.high * (1 + margin)}, false};
  if (data.low <= 0) data.low = data.high / 1000;
  if (data.high < 1.001 * data.low) data = {data.low / 2, data.high * 2};
  const Scale tight{data, true};
  return {{tight.fromUnit(-margin), tight.fromUnit(1 + margin)}, true};
}

std::vector<Tick> computeTicks(const Scale& scale, Notation notation, double gap) {
  const bool whole = notation == Notation::count;
  // A narrow log scale contains too few powers and is nearly linear, so it gets linear steps.
  const bool wide = scale.log && scale.range.high > 6 * scale.range.low;
  const bool binary = wide && whole && scale.range.high >= 1 << 20;
  std::vector<Tick> ticks;
  for (const double value : wide ? logSteps(scale, gap, whole) : evenSteps(scale, gap, whole)) {
    ticks.push_back({value, binary ? binaryLabel(value) : tickLabel(value, notation)});
  }
  return ticks;
}

}  // namespace breakeven::gui
