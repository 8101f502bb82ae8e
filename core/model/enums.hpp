#pragma once

#include <algorithm>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace breakeven {

enum class Precision { fp32, fp64, tf32, fp16, bf16 };
enum class TransferMode { cpu, once, always, unified, resident, pipelined, zero_copy };
enum class HostMemoryKind { pinned, pageable };
enum class Implementation { library, own, abft_offline, abft_online, abft_enhanced };
enum class Phase { upload, compute, download };
enum class Unit { gflops, gigabytes, nanoseconds_per_item, microseconds };
enum class DataSource { measured, recorded, imported };
enum class VerificationStatus { unchecked, passed, failed };
enum class Verdict { offload, stay, undecided };
enum class SkipCause { memory, budget, lost, not_recorded, unsupported };
enum class Outcome { complete, interrupted, failed };

/// An enumerator with its name and description, as used in flags, files and GUI forms.
template <class Enum>
struct Term {
  Enum value;
  std::string_view name;
  std::string_view description;
};

/// All values of `Enum`, in the order of their declaration.
template <class Enum>
std::span<const Term<Enum>> terms();
template <>
std::span<const Term<Precision>> terms();
template <>
std::span<const Term<TransferMode>> terms();
template <>
std::span<const Term<HostMemoryKind>> terms();
template <>
std::span<const Term<Implementation>> terms();
template <>
std::span<const Term<Phase>> terms();
template <>
std::span<const Term<Unit>> terms();
template <>
std::span<const Term<DataSource>> terms();
template <>
std::span<const Term<VerificationStatus>> terms();
template <>
std::span<const Term<Verdict>> terms();
template <>
std::span<const Term<SkipCause>> terms();
template <>
std::span<const Term<Outcome>> terms();

template <class Enum>
std::string_view get_name(Enum value) {
  return terms<Enum>()[static_cast<std::size_t>(value)].name;
}

template <class Enum>
std::string_view get_description(Enum value) {
  return terms<Enum>()[static_cast<std::size_t>(value)].description;
}

/// `text` in lower case, without leading and trailing whitespace.
std::string trim_and_lowercase(std::string_view text);

/// The index of `text` in `names`, ignoring its case. Throws an InputError that lists `names`.
std::size_t choose(std::string_view what, std::string_view text,
                   const std::vector<std::string_view>& names);

template <class Enum>
Enum parse_term(std::string_view what, std::string_view text) {
  std::vector<std::string_view> names;
  for (const Term<Enum>& term : terms<Enum>()) names.push_back(term.name);
  return terms<Enum>()[choose(what, text, names)].value;
}

/// The size of one element, in bytes.
constexpr int get_element_bytes(Precision precision) {
  if (precision == Precision::fp16 || precision == Precision::bf16) return 2;
  return precision == Precision::fp64 ? 8 : 4;
}

/// Whether `precision` is a tensor-core type. These accumulate in FP32.
constexpr bool is_reduced(Precision precision) {
  return precision != Precision::fp32 && precision != Precision::fp64;
}

/// Calls `function` with a value of the C++ type in which `precision` accumulates.
template <class Function>
decltype(auto) dispatch_precision(Precision precision, Function&& function) {
  return precision == Precision::fp64 ? function(double{}) : function(float{});
}

/// Whether `mode` distinguishes pinned from pageable host memory.
constexpr bool depends_on_host(TransferMode mode) {
  return mode != TransferMode::cpu && mode != TransferMode::unified &&
         mode != TransferMode::resident;
}

/// Whether, with warm caches, the time per call of `mode` depends on reuse. The other modes do the
/// same work in every call, so one series covers all reuse values.
constexpr bool depends_on_reuse(TransferMode mode) {
  return mode == TransferMode::once || mode == TransferMode::unified ||
         mode == TransferMode::resident;
}

}  // namespace breakeven
