#pragma once

#include <cstddef>
#include <memory>

#include "core/workloads/potrf/elementwise_ops.hpp"

namespace breakeven::potrf {

/// Operations on one stream run in order. Streams run concurrently, and IDs below
/// `high_priority_stream_count` have high priority.
using StreamId = int;
inline constexpr StreamId high_priority_stream_count = 4;

/// An event recorded in a stream. Only the most recent `live_marks` events may be waited for.
using EventId = std::size_t;
inline constexpr EventId live_marks = 256;

/// The block operations used by every variant of the factorization. They may be asynchronous. Views
/// must not be empty; only the lower triangle of a symmetric or triangular one is used.
class Backend {
 public:
  virtual ~Backend() = default;

  virtual Index default_block(Index n) const = 0;
  /// The number of block columns in progress at once. 1 disables look-ahead.
  virtual Index default_depth() const = 0;

  /// Throws PointUnavailableError.
  virtual std::shared_ptr<double> allocate(Index count) = 0;
  /// Memory that operations write and the host reads.
  virtual std::shared_ptr<StepStatus> allocate_reports(Index count) = 0;
  /// Synchronous copy to or from the host. All streams must be idle.
  virtual void transfer(double* to, const double* from, Index count) = 0;

  /// c -= a b'
  virtual void gemm(StreamId lane, View c, View a, View b) = 0;
  /// c -= a a'
  virtual void syrk(StreamId lane, View c, View a) = 0;
  /// Overwrites `block` with its Cholesky factor, or sets `report->pivot` on failure.
  virtual void potrf(StreamId lane, View block, StepStatus* report) = 0;
  /// x = x inverse(triangle)'
  virtual void trsm(StreamId lane, View x, View triangle) = 0;
  /// c = -a triangle'
  virtual void trmm(StreamId lane, View c, View a, View triangle) = 0;
  virtual void inspect(StreamId lane, const ChecksumPass& inspection) = 0;
  virtual void launch_elementwise(StreamId lane, const ElementwiseOp& operation) = 0;

  virtual EventId mark(StreamId lane) = 0;
  /// Makes later operations on stream `lane` wait for the event `mark`.
  virtual void await(StreamId lane, EventId mark) = 0;
  /// Blocks the host until the event `mark` completes.
  virtual void wait(EventId mark) = 0;
  /// Blocks the host until all streams are idle.
  virtual void drain() = 0;
};

}  // namespace breakeven::potrf
