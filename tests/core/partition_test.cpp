
#include <set>

#include "core/util/strings.hpp"
#include "core/workloads/gemm/gemm.hpp"
#include "tests/core/property.hpp"

namespace breakeven::test {
namespace {

TEST(Partition, DoEachMultiplicationOnceAndStartEachResultOnce) {
  check_property([] {
    const Dims dims{any_from(1, 300), any_from(1, 300), any_from(1, 300)};
    const Problem problem{"gemm", Precision::fp64, Shape(join(dims, ","))};
    const bool in_strips = any_from(0, 1) == 1;
    const PartitionSpec partition_spec{
        static_cast<int>(any_from(1, 8)),
        static_cast<double>(any_from(in_strips ? 720'000 : 4096, 1 << 20)), in_strips};
    std::int64_t multiplications = 0;
    std::int64_t started = 0;
    std::set<std::int64_t> results;
    for (const Subproblem& subproblem : gemm_workload().partition(
             {problem, problem.shape.size_at_least(1).value()}, partition_spec)) {
      const Product part = gemm_product(subproblem.task());
      multiplications += part.m * part.n * part.k;
      if (part.beta == 0) started += part.m * part.n;
      RC_ASSERT(results.insert(subproblem.slice_offsets[2]).second == (part.beta == 0));
      for (const Operand& slice : part.operands())
        RC_ASSERT(slice.bytes() <= partition_spec.max_slice_bytes);
    }
    RC_ASSERT(multiplications == dims[0] * dims[1] * dims[2]);
    RC_ASSERT(started == dims[0] * dims[1]);
  });
}

}  // namespace
}  // namespace breakeven::test
