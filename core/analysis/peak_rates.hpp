#pragma once

#include <map>

#include "core/model/point.hpp"
#include "core/model/series.hpp"

namespace breakeven {

/// FLOP/s and bytes/s; 0 if not measured.
struct RooflinePeak {
  double flops = 0;
  double bytes = 0;
};

/// The highest measured rates, including those of cache-resident data. Hardware peaks may be
/// higher.
struct PeakRates {
  RooflinePeak cpu;
  RooflinePeak gpu;
  double link = 0;  ///< Bytes per second, in the faster direction.
  /// The GPU's FLOP/s by precision, from compute-bound points, which approach the hardware peak.
  std::map<Precision, double> gpu_peak_flops;
};

/// The rates that `point` achieved. All are 0 if it failed verification.
PeakRates compute_peak_rates(const Series& series, const Point& point);
PeakRates highest(const PeakRates& one, const PeakRates& other);

/// Flops per byte of memory, or per transferred byte for a series with host-device transfers.
double compute_intensity(const Series& series, const OperationCounts& work);

}  // namespace breakeven
