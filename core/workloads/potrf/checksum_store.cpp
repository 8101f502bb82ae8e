#include "core/workloads/potrf/checksum_store.hpp"

#include <cmath>
#include <vector>

namespace breakeven::potrf {
namespace {

using ChecksumAction = ChecksumPass::ChecksumAction;

constexpr Index sheets = 4;

View sheet_in(double* memory, const Grid& grid, Index index) {
  const Index rows = 2 * grid.count();
  return {memory + index * rows * grid.n, rows, grid.n, rows};
}

}  // namespace

Index ChecksumStore::footprint(const Grid& grid) {
  return sheets * 2 * grid.count() * grid.n + grid.n + grid.count();
}

ChecksumStore::ChecksumStore(Backend& backend, const Grid& grid, View matrix, double* memory,
                             bool seals)
    : backend_(backend),
      grid_(grid),
      matrix_(matrix),
      seals_(seals),
      original_(sheet_in(memory, grid, 0)),
      carried_(sheet_in(memory, grid, 1)),
      sealed_(sheet_in(memory, grid, 2)),
      product_(sheet_in(memory, grid, 3)),
      diagonal_(sheet_in(memory, grid, sheets).data),
      scales_(diagonal_ + grid.n),
      tolerance_{grid, diagonal_, scales_} {}

View ChecksumStore::rows_from(const View& checksums, Index first, Range columns) const {
  return checksums.part({2 * first, checksums.rows}, grid_.cover(columns));
}

ChecksumPass ChecksumStore::inspection(ChecksumAction action, const View& checksums, Range rows,
                                       Range columns) const {
  return {.action = action,
          .matrix = matrix_,
          .block_rows = rows,
          .block_columns = columns,
          .checksums = checksums,
          .tolerance = tolerance_};
}

void ChecksumStore::save_diagonal(StreamId lane) {
  backend_.launch_elementwise(lane, SaveDiagonal{matrix_, diagonal_});
}

void ChecksumStore::encode(StreamId lane, Range columns) {
  if (columns.size() == 0) return;
  ChecksumPass job =
      inspection(ChecksumAction::record, carried_, grid_.onwards(columns.from), columns);
  job.checksums_copy = original_.data;
  backend_.inspect(lane, job);
}

void ChecksumStore::compute_tolerance_scales(StreamId lane) {
  backend_.launch_elementwise(lane, ComputeToleranceScales{grid_, original_, diagonal_, scales_});
}

void ChecksumStore::restore(StreamId lane, Range columns) {
  backend_.launch_elementwise(lane, RestoreColumns{matrix_, diagonal_, grid_.cover(columns)});
}

void ChecksumStore::update_checksums_for_update(StreamId lane, Index column, Range sources) {
  backend_.gemm(lane, rows_from(carried_, column, only(column)),
                rows_from(of_factor(), column, sources),
                grid_.blocks(matrix_, only(column), sources));
}

void ChecksumStore::update_checksums_for_solve(StreamId lane, Index column) {
  backend_.trsm(lane, rows_from(carried_, column, only(column)),
                grid_.blocks(matrix_, only(column), only(column)));
}

void ChecksumStore::reencode(StreamId lane, Range columns) {
  ChecksumPass job =
      inspection(ChecksumAction::record, sealed_, grid_.onwards(columns.from), columns);
  job.factored = true;
  backend_.inspect(lane, job);
}

void ChecksumStore::check_updated(StreamId lane, Range rows, Index column, StepStatus* report) {
  if (rows.size() == 0) return;
  ChecksumPass job = inspection(ChecksumAction::verify_carried, carried_, rows, only(column));
  // An element of the symmetric diagonal block contributes to the checksums of two columns.
  job.detect_only_rows = only(column);
  job.report = report;
  backend_.inspect(lane, job);
}

void ChecksumStore::multiply_back(StreamId lane, Index column) {
  backend_.trmm(lane, rows_from(product_, column, only(column)),
                rows_from(sealed_, column, only(column)),
                grid_.blocks(matrix_, only(column), only(column)));
}

void ChecksumStore::check_solved(StreamId lane, Index column, StepStatus* report) {
  multiply_back(lane, column);
  backend_.launch_elementwise(lane,
                              CompareChecksums{carried_, product_, column, tolerance_, report});
}

void ChecksumStore::check_finished(StreamId lane, Range rows, Range columns, Range detect_only_rows,
                                   StepStatus* report) {
  if (columns.size() == 0) return;
  ChecksumPass job =
      inspection(seals_ ? ChecksumAction::verify_sealed : ChecksumAction::verify_carried,
                 of_factor(), rows, columns);
  job.factored = true;
  job.detect_only_rows = detect_only_rows;
  job.report = report;
  backend_.inspect(lane, job);
}

void ChecksumStore::verify_factorization(StreamId lane, StepStatus* report) {
  reencode(lane, grid_.onwards(0));
  for (Index column = 0; column < grid_.count(); ++column) {
    multiply_back(lane, column);
    if (column > 0) {
      backend_.gemm(lane, rows_from(product_, column, only(column)),
                    rows_from(sealed_, column, {0, column}),
                    grid_.blocks(matrix_, only(column), {0, column}));
    }
    backend_.launch_elementwise(lane,
                                CompareChecksums{original_, product_, column, tolerance_, report});
  }
}

double ChecksumStore::estimate_residual(StreamId lane) {
  std::vector<double> squares(2 * grid_.n);
  const std::shared_ptr<double> scratch =
      backend_.allocate(std::ssize(squares) + ResidualProbes::probe_count * grid_.n);
  const ResidualProbes probes{matrix_, diagonal_, scratch.get() + squares.size(), scratch.get()};
  backend_.launch_elementwise(lane, MultiplyProbes{probes});
  backend_.launch_elementwise(lane, SumResiduals{probes});
  backend_.drain();
  backend_.transfer(squares.data(), probes.squares, std::ssize(squares));
  double residual_square = 0;
  double matrix_square = 0;
  for (Index row = 0; row < grid_.n; ++row) {
    residual_square += squares[2 * row];
    matrix_square += squares[2 * row + 1];
  }
  return std::sqrt(residual_square / matrix_square);
}

double* ChecksumStore::checksum(Index block_row, Index column, Index which, bool finished) const {
  return (finished ? of_factor() : carried_).at(2 * block_row + which, column);
}

}  // namespace breakeven::potrf
