#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <breakeven/tpsv.hpp>
#include <cmath>
#include <memory>
#include <stdexcept>
#include <vector>

#include "core/workloads/random_inputs.hpp"

namespace breakeven::test {

/// A packed triangular system in host and device memory.
template <class T>
class PackedSystem {
 public:
  /// The off-diagonal entries are random with magnitude below `coupling`, and the condition number
  /// grows exponentially with it. The column scales span `grading` powers of ten.
  PackedSystem(TriangularSystem system, int n, double coupling, double grading = 0)
      : kind(system), packed(static_cast<std::size_t>(n) * (n + 1) / 2), b(n) {
    constexpr Precision precision = sizeof(T) == 4 ? Precision::fp32 : Precision::fp64;
    fill_random(std::as_writable_bytes(std::span(packed)), precision, n);
    fill_random(std::as_writable_bytes(std::span(b)), precision, 0);
    std::vector<double> scales(n);
    for (int j = 0; j < n; ++j) scales[j] = std::pow(10, grading * (j * 37 % 101 / 100.0 - 0.5));
    for_each_entry([&](int i, int j, std::size_t at) {
      packed[at] = static_cast<T>(
          scales[j] * (i == j ? packed[at] + std::copysign(1, packed[at]) : packed[at] * coupling));
    });
    packed_on_gpu_ = on_device(packed);
  }

  /// Copies the right-hand side `x` to the device.
  void stage(const std::vector<T>& x) {
    x_on_gpu_ = on_device(x);
    workspace_ = on_device(std::vector<T>(tpsv_workspace_bytes(order()) / sizeof(T)));
  }

  void solve(int incx = 1) const {
    require(tpsv(kind, order(), packed_on_gpu_.get(), x_on_gpu_.get(), incx, workspace_.get(),
                 nullptr));
    require(cudaStreamSynchronize(nullptr));
  }

  /// Solves for the right-hand side `x`, reusing the device memory that `stage` allocated.
  std::vector<T> solved(std::vector<T> x, int incx = 1) const {
    require(cudaMemcpy(x_on_gpu_.get(), x.data(), x.size() * sizeof(T), cudaMemcpyDefault));
    solve(incx);
    require(cudaMemcpy(x.data(), x_on_gpu_.get(), x.size() * sizeof(T), cudaMemcpyDefault));
    return x;
  }

  /// |b - op(A) x| over |op(A)| |x|, in the maximum norm and in units of roundoff.
  double residual(const std::vector<T>& x) const {
    std::vector<long double> rest(b.begin(), b.end());
    std::vector<long double> scale(b.size());
    for_each_entry([&](int i, int j, std::size_t at) {
      if (kind.transposed) std::swap(i, j);
      const long double term = (i == j && kind.unit ? 1.0L : packed[at]) * x[j];
      rest[i] -= term;
      scale[i] += std::abs(term);
    });
    for (long double& value : rest) value = std::isfinite(value) ? std::abs(value) : HUGE_VALL;
    return std::ldexp(static_cast<double>(std::ranges::max(rest) / std::ranges::max(scale)),
                      std::numeric_limits<T>::digits);
  }

  int order() const { return static_cast<int>(b.size()); }

  TriangularSystem kind;
  std::vector<T> packed;
  std::vector<T> b;

 private:
  static void require(cudaError_t status) {
    if (status != cudaSuccess) throw std::runtime_error(cudaGetErrorString(status));
  }

  static std::shared_ptr<T> on_device(const std::vector<T>& values) {
    T* copy = nullptr;
    require(cudaMalloc(&copy, values.size() * sizeof(T)));
    require(cudaMemcpy(copy, values.data(), values.size() * sizeof(T), cudaMemcpyDefault));
    return {copy, cudaFree};
  }

  template <class Function>
  void for_each_entry(Function function) const {
    std::size_t at = 0;
    for (int j = 0; j < order(); ++j) {
      for (int i = kind.upper ? 0 : j; i < (kind.upper ? j + 1 : order()); ++i)
        function(i, j, at++);
    }
  }

  std::shared_ptr<T> packed_on_gpu_;
  std::shared_ptr<T> x_on_gpu_;
  std::shared_ptr<T> workspace_;
};

}  // namespace breakeven::test
