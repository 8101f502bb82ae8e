#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "core/model/machine_info.hpp"
#include "core/model/series.hpp"

namespace breakeven {

/// Where, when and by which program the timings were measured.
struct Provenance {
  MachineInfo machine;
  std::string started;  ///< UTC, as 2027-01-31T09:30:00Z; empty if not known.
  std::string program;

  bool operator==(const Provenance&) const = default;
};

/// The `Provenance::program` of runs imported from GPU-BLOB's files.
inline constexpr std::string_view gpu_blob_program = "GPU-BLOB";

/// The description of a run that is known before the first measurement.
struct RunHeader {
  Plan plan;
  Provenance taken;
  std::optional<Provenance> recorded;  ///< Provenance of the `DataSource::recorded` series.
  std::vector<Series> series;

  /// Where the GPU series were measured.
  const Provenance& get_gpu_provenance() const { return recorded ? *recorded : taken; }
  bool operator==(const RunHeader&) const = default;
};

/// Seconds per call, measured by the GPU's timer. All three exclude host-side overhead.
struct TimeBreakdown {
  double upload = 0;
  double compute = 0;
  double download = 0;

  bool operator==(const TimeBreakdown&) const = default;
};

/// An interval of a call during which `phase` was active, in seconds measured by the GPU's timer.
struct PhaseSpan {
  Phase phase = Phase::upload;
  double start = 0;
  double end = 0;

  bool operator==(const PhaseSpan&) const = default;
};

/// The spans of one call whose phases overlap, sorted by `start`. Spans of one phase may overlap
/// too.
using Timeline = std::vector<PhaseSpan>;

/// The GPU's clocks and status, read immediately after a group of samples.
struct GpuState {
  int core_mhz = 0;
  int memory_mhz = 0;
  bool throttled = false;  ///< Clocks are reduced by the power or thermal limit.
  bool shared = false;     ///< Another process computes or renders on the GPU.

  bool operator==(const GpuState&) const = default;
};

/// The upper bound of `SeriesSamples::uncertainty`, which keeps intervals finite.
inline constexpr double max_uncertainty = 10;

/// The results of one series in one measurement.
struct SeriesSamples {
  SeriesId series = 0;
  std::vector<double> samples;  ///< Seconds per call.
  VerificationStatus check =
      VerificationStatus::unchecked;  ///< A point is verified in its first measurement.
  std::string fault;                  ///< Why verification failed.
  std::optional<TimeBreakdown> split;
  std::optional<GpuState> gpu_state;
  std::optional<double> error;  ///< Relative error found by verification.
  Timeline timeline;
  /// The fraction of CPU time used by other processes during the samples; 0 if negligible.
  double contention = 0;
  /// For a recorded series: the half-width of the recording's confidence interval, in log space.
  double uncertainty = 0;
  bool operator==(const SeriesSamples&) const = default;
};

/// Interleaved samples of one problem's series at one size. Samples with the same index are paired.
struct Measurement {
  std::int64_t size = 0;
  int pass = 0;   ///< 0 for the grid pass; later passes repeat the sizes near crossovers.
  double at = 0;  ///< Seconds since the start of the run.
  std::vector<SeriesSamples> readings;

  bool operator==(const Measurement&) const = default;
};

/// A point that was not measured.
struct SkippedPoint {
  SeriesId series = 0;
  std::int64_t size = 0;
  SkipCause cause = SkipCause::unsupported;
  std::string reason;

  bool operator==(const SkippedPoint&) const = default;
};

/// A message to the user that applies to the whole run.
struct RunNote {
  std::string text;

  bool operator==(const RunNote&) const = default;
};

/// A transient event that is not stored in the run.
struct Progress {
  double fraction = 0;
  double seconds_left = 0;
  std::string stage;

  bool operator==(const Progress&) const = default;
};

/// The run stopped. More events follow if it is resumed.
struct RunEnd {
  Outcome outcome = Outcome::complete;
  double at = 0;
  std::string reason;     ///< The error message, if the run failed.
  bool gpu_lost = false;  ///< Only a new process can use the GPU again.

  bool operator==(const RunEnd&) const = default;
};

using Event = std::variant<Measurement, SkippedPoint, RunNote, Progress, RunEnd>;
using EventSink = std::function<void(const Event&)>;

}  // namespace breakeven
