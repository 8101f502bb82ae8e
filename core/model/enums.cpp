#include "core/model/enums.hpp"

#include <array>
#include <format>

#include "core/model/error.hpp"
#include "core/util/strings.hpp"

namespace breakeven {

template <>
std::span<const Term<Precision>> terms() {
  static constexpr auto all = std::to_array<Term<Precision>>({
      {Precision::fp32, "fp32", "Single precision, never run as TF32"},
      {Precision::fp64, "fp64", "Double precision"},
      {Precision::tf32, "tf32", "FP32 data, multiplied with 11 bits of mantissa on tensor cores"},
      {Precision::fp16, "fp16", "Half-precision data and results, summed in FP32"},
      {Precision::bf16, "bf16", "bfloat16 data and results, summed in FP32"},
  });
  return all;
}

template <>
std::span<const Term<TransferMode>> terms() {
  static constexpr auto all = std::to_array<Term<TransferMode>>({
      {TransferMode::cpu, "cpu", "The data stays in host memory and the CPU computes"},
      {TransferMode::once, "once", "Upload once, make all calls on the GPU, download once"},
      {TransferMode::always, "always", "Upload, compute and download on every call"},
      {TransferMode::unified, "unified",
       "Managed memory, which the driver moves to the GPU and back"},
      {TransferMode::resident, "resident", "The data is on the GPU already and stays there"},
      {TransferMode::pipelined, "pipelined",
       "Transfer on every call, in tiles that overlap with computing where that is quicker"},
      {TransferMode::zero_copy, "zero-copy",
       "The GPU computes on pinned host memory, across the link"},
  });
  return all;
}

template <>
std::span<const Term<HostMemoryKind>> terms() {
  static constexpr auto all = std::to_array<Term<HostMemoryKind>>({
      {HostMemoryKind::pinned, "pinned",
       "Page-locked memory, which the GPU copies at the link's full speed"},
      {HostMemoryKind::pageable, "pageable", "Ordinary memory, as malloc and new give it"},
  });
  return all;
}

template <>
std::span<const Term<Implementation>> terms() {
  static constexpr auto all = std::to_array<Term<Implementation>>({
      {Implementation::library, "library",
       "BLAS, LAPACK or Eigen on the CPU; NVIDIA's libraries on the GPU"},
      {Implementation::own, "own", "Breakeven's own code"},
      {Implementation::abft_offline, "abft-offline",
       "Own code with checksums that are verified at the end"},
      {Implementation::abft_online, "abft-online",
       "Own code that verifies each block once it is written"},
      {Implementation::abft_enhanced, "abft-enhanced",
       "Own code that verifies each block before it is read"},
  });
  return all;
}

template <>
std::span<const Term<Phase>> terms() {
  static constexpr auto all = std::to_array<Term<Phase>>({
      {Phase::upload, "upload", "From host memory to the card"},
      {Phase::compute, "compute", "The calls on the card"},
      {Phase::download, "download", "From the card to host memory"},
  });
  return all;
}

// The descriptions are the unit symbols shown on axes and in tables.
template <>
std::span<const Term<Unit>> terms() {
  static constexpr auto all = std::to_array<Term<Unit>>({
      {Unit::gflops, "gflops", "GFLOP/s"},
      {Unit::gigabytes, "gbs", "GB/s"},
      {Unit::nanoseconds_per_item, "ns", "ns"},
      {Unit::microseconds, "us", "µs"},
  });
  return all;
}

template <>
std::span<const Term<DataSource>> terms() {
  static constexpr auto all = std::to_array<Term<DataSource>>({
      {DataSource::measured, "measured", "Measured in this run"},
      {DataSource::recorded, "recorded",
       "Taken from an earlier run, interpolated between its points"},
      {DataSource::imported, "imported",
       "Measured by GPU-BLOB, which uploads the result too and lets SGEMM run at reduced "
       "precision"},
  });
  return all;
}

template <>
std::span<const Term<VerificationStatus>> terms() {
  static constexpr auto all = std::to_array<Term<VerificationStatus>>({
      {VerificationStatus::unchecked, "unchecked",
       "Imported or interpolated, so there was no result to check"},
      {VerificationStatus::passed, "passed",
       "The whole result agrees with an independent computation"},
      {VerificationStatus::failed, "failed", "The result is wrong, so the point decides nothing"},
  });
  return all;
}

template <>
std::span<const Term<Verdict>> terms() {
  static constexpr auto all = std::to_array<Term<Verdict>>({
      {Verdict::offload, "offload", "The challenger wins from some size to the top of the range"},
      {Verdict::stay, "stay", "The baseline wins at the top of the range"},
      {Verdict::undecided, "undecided", "The two tie at the top of the range"},
  });
  return all;
}

template <>
std::span<const Term<SkipCause>> terms() {
  static constexpr auto all = std::to_array<Term<SkipCause>>({
      {SkipCause::memory, "memory", "Does not fit in free memory"},
      {SkipCause::budget, "budget", "Would take longer than the time budget"},
      {SkipCause::lost, "lost", "Has clearly lost and would take long"},
      {SkipCause::not_recorded, "not-recorded", "The recording does not cover it"},
      {SkipCause::unsupported, "unsupported", "The library, the card or the options rule it out"},
  });
  return all;
}

template <>
std::span<const Term<Outcome>> terms() {
  static constexpr auto all = std::to_array<Term<Outcome>>({
      {Outcome::complete, "complete", "The whole plan was worked through"},
      {Outcome::interrupted, "interrupted", "Stopped before the end"},
      {Outcome::failed, "failed", "A fault ended the run"},
  });
  return all;
}

std::string trim_and_lowercase(std::string_view text) {
  constexpr std::string_view blanks = " \t\r\n";
  const std::size_t first = text.find_first_not_of(blanks);
  if (first == std::string_view::npos) return {};
  std::string result(text.substr(first, text.find_last_not_of(blanks) - first + 1));
  // Not std::tolower, which depends on the locale.
  for (char& letter : result) {
    if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
  }
  return result;
}

std::size_t choose(std::string_view what, std::string_view text,
                   const std::vector<std::string_view>& names) {
  const auto found = std::ranges::find(names, trim_and_lowercase(text));
  if (found == names.end()) {
    throw InputError(
        std::format("unknown {} '{:.80}'; choose from {}", what, text, join(names, ", ")));
  }
  return static_cast<std::size_t>(found - names.begin());
}

}  // namespace breakeven
