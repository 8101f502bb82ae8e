#pragma once

#include <array>
#include <cmath>
#include <string>
#include <vector>

#include "core/workloads/svd3/matrix_generators.hpp"
#include "core/workloads/svd3/svd3.hpp"

namespace breakeven::test {

/// The error bound of Breakeven's svd3 kernels, for any input.
template <class T>
constexpr double svd3_promise = sizeof(T) == 4 ? 3e-6 : 1e-14;

/// The operands of an `svd3` problem, with generated inputs and poisoned outputs.
template <class T>
class Svd3Operands {
 public:
  Svd3Operands(std::int64_t count, Options options)
      : problem_{"svd3", sizeof(T) == 4 ? Precision::fp32 : Precision::fp64, Shape("d"),
                 std::move(options)},
        count_(count) {
    const std::size_t stride = Svd3Storage(task()).stride;
    memory_.assign(stride * (svd3_inputs + svd3_outputs) + 2 * Svd3Storage::padding, NAN);
    const auto on_line = [](T* address) {
      return reinterpret_cast<std::byte*>(address) +
             -reinterpret_cast<std::uintptr_t>(address) % 64;
    };
    addresses_ = {on_line(memory_.data()),
                  on_line(&memory_[stride * svd3_inputs + Svd3Storage::padding])};
    make_svd3_inputs(task(), addresses_, 1);
  }
  Svd3Operands(const Svd3Operands&) = delete;
  Svd3Operands& operator=(const Svd3Operands&) = delete;

  SizedProblem task(Implementation impl = Implementation::own) const {
    return {problem_, count_, impl};
  }
  OperandPointers addresses() const { return addresses_; }
  Svd3Batch<T> batch() const { return Svd3Storage(task()).template on<T>(addresses_); }
  T& entry(std::size_t i, std::size_t k) const { return const_cast<T&>(batch().entry(i, k)); }
  VerificationResult finding() const { return svd3_checker(task(), addresses_, 1)(addresses_); }

 private:
  Problem problem_;
  std::int64_t count_;
  std::vector<T> memory_;
  std::array<std::byte*, 2> addresses_{};
};

/// The number of integer matrices if `family` is "integers", otherwise `others`.
inline std::int64_t svd3_trial_count(std::string_view family, std::int64_t others) {
  return family == "integers" ? integer_matrices : others;
}

}  // namespace breakeven::test
