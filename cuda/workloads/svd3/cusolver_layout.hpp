#pragma once

#include <cuda_runtime_api.h>

#include <breakeven/svd3.hpp>

namespace breakeven::cuda {

/// cuSOLVER's arrays for `count` matrices of a batch, from `first` on.
template <class T>
struct CusolverArrays {
  std::size_t first;
  int count;
  T* a;
  T* u;
  T* s;
  T* v;
};

template <class T>
cudaError_t pack_for_solver(const Svd3Batch<T>& batch, const CusolverArrays<T>& form,
                            cudaStream_t stream);
template <class T>
cudaError_t unpack_from_solver(const Svd3Batch<T>& batch, const CusolverArrays<T>& form,
                               cudaStream_t stream);

}  // namespace breakeven::cuda
