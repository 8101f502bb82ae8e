#include "core/workloads/svd3/lapack_layout.hpp"
#include "cuda/workloads/svd3/cusolver_layout.hpp"

namespace breakeven::cuda {
namespace {

constexpr int form_block = 128;

template <class T>
__global__ void pack_matrices(Svd3Batch<T> batch, CusolverArrays<T> form) {
  const int i = blockIdx.x * form_block + threadIdx.x;
  if (i < form.count) to_library_form(batch, form.first + i, form.a + 9 * i);
}

template <class T>
__global__ void unpack_factors(Svd3Batch<T> batch, CusolverArrays<T> form) {
  const int i = blockIdx.x * form_block + threadIdx.x;
  if (i < form.count)
    from_library_form(batch, form.first + i, form.u + 9 * i, form.s + 3 * i, form.v + 9 * i, false);
}

}  // namespace

template <class T>
cudaError_t pack_for_solver(const Svd3Batch<T>& batch, const CusolverArrays<T>& form,
                            cudaStream_t stream) {
  pack_matrices<<<(form.count - 1) / form_block + 1, form_block, 0, stream>>>(batch, form);
  return cudaGetLastError();
}

template <class T>
cudaError_t unpack_from_solver(const Svd3Batch<T>& batch, const CusolverArrays<T>& form,
                               cudaStream_t stream) {
  unpack_factors<<<(form.count - 1) / form_block + 1, form_block, 0, stream>>>(batch, form);
  return cudaGetLastError();
}

template cudaError_t pack_for_solver(const Svd3Batch<float>&, const CusolverArrays<float>&,
                                     cudaStream_t);
template cudaError_t pack_for_solver(const Svd3Batch<double>&, const CusolverArrays<double>&,
                                     cudaStream_t);
template cudaError_t unpack_from_solver(const Svd3Batch<float>&, const CusolverArrays<float>&,
                                        cudaStream_t);
template cudaError_t unpack_from_solver(const Svd3Batch<double>&, const CusolverArrays<double>&,
                                        cudaStream_t);

}  // namespace breakeven::cuda
