#include "core/workloads/csrmv/csrmv.hpp"

#include <cusparse.h>

#include "cuda/runtime/device_memory.hpp"
#include "cuda/runtime/error_check.hpp"
#include "cuda/workloads/dispatch.hpp"

namespace breakeven::cuda {
namespace {

void check_sparse(cusparseStatus_t status) { check(status, "running the sparse product"); }

/// The descriptors are created on the first call and reused, as in a typical application.
template <class T>
class SparseProduct {
 public:
  SparseProduct(const Csrmv& a, cudaStream_t stream) : a_(a) {
    cusparseHandle_t handle = nullptr;
    check_sparse(cusparseCreate(&handle));
    handle_.reset(handle, cusparseDestroy);
    check_sparse(cusparseSetStream(handle, stream));
  }

  void operator()(OperandPointers at) {
    if (!std::ranges::equal(at, described_)) describe(at);
    check_sparse(with_arguments(cusparseSpMV, buffer_.get()));
  }

 private:
  static constexpr cudaDataType type = routine_for<T>(CUDA_R_32F, CUDA_R_64F);

  template <class Routine, class Last>
  cusparseStatus_t with_arguments(Routine routine, Last last) const {
    const T one = 1;
    const T zero = 0;
    return routine(handle_.get(), CUSPARSE_OPERATION_NON_TRANSPOSE, &one, matrix_.get(), x_.get(),
                   &zero, y_.get(), type, CUSPARSE_SPMV_ALG_DEFAULT, last);
  }

  static SharedHandle<cusparseDnVecDescr_t> dense(std::int64_t length, std::byte* values) {
    cusparseDnVecDescr_t vector = nullptr;
    check_sparse(cusparseCreateDnVec(&vector, length, values, type));
    return {vector, cusparseDestroyDnVec};
  }

  void describe(OperandPointers at) {
    cusparseSpMatDescr_t matrix = nullptr;
    check_sparse(cusparseCreateCsr(&matrix, a_.rows, a_.columns, a_.nonzeros(), at[Csrmv::starts],
                                   at[Csrmv::indices], at[Csrmv::values], CUSPARSE_INDEX_32I,
                                   CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO, type));
    matrix_.reset(matrix, cusparseDestroySpMat);
    x_ = dense(a_.columns, at[Csrmv::x]);
    y_ = dense(a_.rows, at[Csrmv::y]);
    std::size_t bytes = 0;
    check_sparse(with_arguments(cusparseSpMV_bufferSize, &bytes));
    buffer_ = allocate_plain(bytes);
    described_.assign(at.begin(), at.end());
  }

  Csrmv a_;
  SharedHandle<cusparseHandle_t> handle_;
  SharedHandle<cusparseSpMatDescr_t> matrix_;
  SharedHandle<cusparseDnVecDescr_t> x_;
  SharedHandle<cusparseDnVecDescr_t> y_;
  MemoryBlock buffer_;
  std::vector<std::byte*> described_;
};

}  // namespace

KernelCall csrmv_call(const SizedProblem& task, const CudaStream& context) {
  return dispatch_precision(task.problem.precision, [&]<class T>(T) -> KernelCall {
    return SparseProduct<T>(Csrmv(task).require_valid(), context.stream());
  });
}

}  // namespace breakeven::cuda
