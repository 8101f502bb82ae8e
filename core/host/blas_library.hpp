#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <type_traits>

#include "core/host/shared_library.hpp"
#include "core/model/error.hpp"
#include "core/model/machine_info.hpp"

namespace breakeven {

/// The values of CBLAS's enumerations, which its standard fixes.
namespace cblas {
inline constexpr int column_major = 102;
constexpr int transpose(bool transposed) { return transposed ? 112 : 111; }
constexpr int triangle(bool upper) { return upper ? 121 : 122; }
constexpr int diagonal(bool unit) { return unit ? 132 : 131; }
constexpr int side(bool right) { return right ? 142 : 141; }
}  // namespace cblas

/// Shapes keep every dimension within 32 bits.
constexpr int blas_int(std::int64_t value) { return static_cast<int>(value); }

struct BlasAlias {
  std::string_view name;
  std::string_view file;
};

/// The libraries that can be selected by a short name. They need not be installed.
std::span<const BlasAlias> known_blas_libraries();

/// The CPU's CBLAS library. A process loads only one, since all export the same symbols.
class BlasLibrary {
 public:
  /// `name` is a short name or a file; empty means OpenBLAS. Modifies the environment while
  /// loading. Throws InputError or MeasurementError.
  BlasLibrary(const std::string& name, int usable_cores);

  const BlasInfo& info() const { return info_; }

  /// Throws PointUnavailableError if the library cannot run `count` threads.
  void use_threads(int count);

  bool can_set_threads() const { return set_threads_ != nullptr; }
  /// Returns true once for each `thread_count`, when the library still needs its warm-up call.
  bool claim_warm_up(int thread_count) { return warm_thread_counts_.insert(thread_count).second; }

  /// Looks up a routine by its full name, such as `dpotrf_`. Throws PointUnavailableError.
  template <class Function>
  Function* symbol(const std::string& name) const {
    if (auto* function = library_->find<Function>(name)) return function;
    throw PointUnavailableError(SkipCause::unsupported, info_.library + " has no " + name);
  }

  /// Looks up `cblas_sNAME` or `cblas_dNAME`, depending on `T`. Throws PointUnavailableError.
  template <class T, class Function>
  Function* routine(const std::string& name) const {
    return symbol<Function>((std::is_same_v<T, float> ? "cblas_s" : "cblas_d") + name);
  }

 private:
  void load(const std::string& name, int usable_cores);
  void initialize_openblas(const std::string& file);
  void initialize_flexiblas();
  void initialize_mkl();
  void initialize_blis(const std::string& file, int usable_cores);

  std::optional<SharedLibrary> library_;
  BlasInfo info_;
  std::function<void(int)> set_threads_;
  std::function<int()> get_threads_;
  int threads_ = 0;
  int started_thread_count_ = 0;  ///< The highest thread count so far; threads keep their buffers.
  std::set<int> warm_thread_counts_;
};

}  // namespace breakeven
