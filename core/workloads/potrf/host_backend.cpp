#include "core/workloads/potrf/host_backend.hpp"

#include <algorithm>
#include <vector>

#include "core/host/blas_library.hpp"

namespace breakeven::potrf {
namespace {

template <class T>
std::shared_ptr<T> host_array(Index count) {
  try {
    const auto array = std::make_shared<std::vector<T>>(count);
    return {array, array->data()};
  } catch (const std::bad_alloc&) {
    throw PointUnavailableError(SkipCause::memory,
                                "the matrix and its checksums do not fit in host memory");
  }
}

class HostBackend final : public Backend {
 public:
  explicit HostBackend(const BlasLibrary& blas)
      : gemm_(blas.routine<double, Gemm>("gemm")),
        syrk_(blas.routine<double, Syrk>("syrk")),
        trsm_(blas.routine<double, Triangular>("trsm")),
        trmm_(blas.routine<double, Triangular>("trmm")),
        potrf_(blas) {}

  Index default_block(Index n) const override { return n < 2048 ? 128 : n < 8192 ? 256 : 512; }
  Index default_depth() const override { return 1; }

  std::shared_ptr<double> allocate(Index count) override { return host_array<double>(count); }
  std::shared_ptr<StepStatus> allocate_reports(Index count) override {
    return host_array<StepStatus>(count);
  }
  void transfer(double* to, const double* from, Index count) override {
    std::copy_n(from, count, to);
  }

  void gemm(StreamId, View c, View a, View b) override {
    gemm_(cblas::column_major, cblas::transpose(false), cblas::transpose(true), blas_int(c.rows),
          blas_int(c.columns), blas_int(a.columns), -1, a.data, blas_int(a.leading), b.data,
          blas_int(b.leading), 1, c.data, blas_int(c.leading));
  }

  void syrk(StreamId, View c, View a) override {
    syrk_(cblas::column_major, cblas::triangle(false), cblas::transpose(false), blas_int(c.rows),
          blas_int(a.columns), -1, a.data, blas_int(a.leading), 1, c.data, blas_int(c.leading));
  }

  void potrf(StreamId, View block, StepStatus* report) override { report->pivot = potrf_(block); }

  void trsm(StreamId, View x, View triangle) override { apply(trsm_, 1, x, triangle); }

  void trmm(StreamId, View c, View a, View triangle) override {
    for (Index column = 0; column < c.columns; ++column) {
      std::copy_n(a.at(0, column), c.rows, c.at(0, column));
    }
    apply(trmm_, -1, c, triangle);
  }

  void inspect(StreamId, const ChecksumPass& job) override {
    for (Index column = job.columns().from; column < job.columns().to; ++column) {
      for (Index row = job.block_rows.from; row < job.block_rows.to; ++row) {
        if (job.covers(row, column)) job.conclude(row, column, job.share<1>(row, column, 0));
      }
    }
  }

  void launch_elementwise(StreamId, const ElementwiseOp& operation) override {
    std::visit(
        [](const auto& job) {
          for (Index item = 0, count = job.count(); item < count; ++item) job(item);
        },
        operation);
  }

  EventId mark(StreamId) override { return 0; }
  void await(StreamId, EventId) override {}
  void wait(EventId) override {}
  void drain() override {}

 private:
  using Gemm = void(int, int, int, int, int, int, double, const double*, int, const double*, int,
                    double, double*, int);
  using Syrk = void(int, int, int, int, int, double, const double*, int, double, double*, int);
  using Triangular = void(int, int, int, int, int, int, int, double, const double*, int, double*,
                          int);

  static void apply(Triangular* routine, double factor, View x, View triangle) {
    routine(cblas::column_major, cblas::side(true), cblas::triangle(false), cblas::transpose(true),
            cblas::diagonal(false), blas_int(x.rows), blas_int(x.columns), factor, triangle.data,
            blas_int(triangle.leading), x.data, blas_int(x.leading));
  }

  Gemm* gemm_;
  Syrk* syrk_;
  Triangular* trsm_;
  Triangular* trmm_;
  LapackCholesky potrf_;
};

}  // namespace

std::shared_ptr<Backend> host_backend(const BlasLibrary& blas) {
  return std::make_shared<HostBackend>(blas);
}

LapackCholesky::LapackCholesky(const BlasLibrary& blas)
    : dpotrf_(blas.symbol<Routine>("dpotrf_")) {}

int LapackCholesky::operator()(View matrix) const {
  const int n = blas_int(matrix.rows);
  const int leading = blas_int(matrix.leading);
  int info = 0;
  dpotrf_("L", &n, matrix.data, &leading, &info, 1);
  return info;
}

}  // namespace breakeven::potrf
