#include "core/analysis/peak_rates.hpp"

#include <algorithm>

namespace breakeven {
namespace {

double rate_of(double amount, double seconds) { return seconds >= 1e-15 ? amount / seconds : 0; }

RooflinePeak roof_of(const OperationCounts& work, double seconds) {
  return {rate_of(work.flops, seconds), rate_of(work.bytes, seconds)};
}

RooflinePeak higher_roof(const RooflinePeak& one, const RooflinePeak& other) {
  return {std::max(one.flops, other.flops), std::max(one.bytes, other.bytes)};
}

double calls_per_transfer(const Series& series) {
  return static_cast<double>(series.reuse.value_or(1));
}

}  // namespace

PeakRates compute_peak_rates(const Series& series, const Point& point) {
  if (point.check == VerificationStatus::failed) return {};
  // A transfer-only workload measures only the interconnect, and its time breakdown is incomplete.
  if (point.work.flops == 0)
    return {.link = series.on_gpu() ? rate_of(point.work.traffic, point.seconds) : 0};
  const RooflinePeak whole = roof_of(point.work, point.seconds);
  if (!series.on_gpu()) return {.cpu = whole};
  if (!point.split) return {.gpu = whole};
  const double calls = calls_per_transfer(series);
  PeakRates ceilings{
      .gpu = higher_roof(whole, roof_of(point.work, point.split->compute)),
      .link = std::max(rate_of(point.work.bytes_read, point.split->upload * calls),
                       rate_of(point.work.bytes_written, point.split->download * calls))};
  constexpr double min_compute_seconds = 1e-3;
  constexpr double min_flops_per_byte = 32;
  if (point.split->compute >= min_compute_seconds &&
      point.work.flops >= min_flops_per_byte * point.work.bytes)
    ceilings.gpu_peak_flops[series.problem.precision] = ceilings.gpu.flops;
  return ceilings;
}

PeakRates highest(const PeakRates& one, const PeakRates& other) {
  PeakRates ceilings{higher_roof(one.cpu, other.cpu), higher_roof(one.gpu, other.gpu),
                     std::max(one.link, other.link), one.gpu_peak_flops};
  for (const auto& [precision, flops] : other.gpu_peak_flops)
    ceilings.gpu_peak_flops[precision] = std::max(ceilings.gpu_peak_flops[precision], flops);
  return ceilings;
}

double compute_intensity(const Series& series, const OperationCounts& work) {
  if (series.mode == TransferMode::cpu || series.mode == TransferMode::resident)
    return work.flops / work.bytes;
  return work.flops * calls_per_transfer(series) / (work.bytes_read + work.bytes_written);
}

}  // namespace breakeven
