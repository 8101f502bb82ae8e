#include "core/workloads/potrf/cholesky.hpp"

#include <algorithm>
#include <cmath>

#include "core/workloads/potrf/lookahead_scheduler.hpp"
#include "core/workloads/potrf/residual.hpp"

namespace breakeven::potrf {
namespace {

/// The accepted fraction of `residual_limit`. The rest covers the error of two random estimates.
constexpr double confirmation_fraction = 0.5;

/// Drives one factorization: runs the steps, reads their status, and recovers from faults. If an
/// error cannot be corrected in place, it recomputes the columns in progress; if that fails, it
/// restarts.
class RecoveryDriver {
 public:
  RecoveryDriver(Backend& backend, const Method& method, View matrix, ChecksumStore* checksum_store,
                 StepStatus* reports, std::span<const Fault> faults, const StepCallback& watcher)
      : backend_(backend),
        method_(method),
        grid_(method.grid),
        checksum_store_(checksum_store),
        reports_(reports),
        watcher_(watcher),
        faults_(faults.begin(), faults.end()),
        schedule_(backend, method, matrix, checksum_store, faults_) {}

  /// Sets `gave_up`, with the original matrix restored, if restarts make no further progress.
  Result run() {
    constexpr int max_restarts_without_progress = 2;
    Index furthest = -1;
    for (int restarts_without_progress = 0; !run_confirmed_attempt();) {
      if (checksum_store_ == nullptr) {
        result_.indefinite_at = grid_.start(settled_) + reports_[settled_].pivot;
        break;
      }
      restarts_without_progress = settled_ > furthest ? 0 : restarts_without_progress + 1;
      furthest = std::max(furthest, settled_);
      // Restore all columns: storage faults may also have corrupted those not yet started.
      take_back(RecoveryEvent::Kind::restarted, grid_.onwards(0));
      result_.gave_up = restarts_without_progress == max_restarts_without_progress;
      if (result_.gave_up) break;
    }
    return result_;
  }

 private:
  /// The stream for operations issued while no step is in progress.
  static constexpr StreamId lane = 0;

  /// Multiple faults can look like a single one, or leave the checksums consistent. So after any
  /// recovery or marginal result, the factor is verified against the original matrix.
  bool run_confirmed_attempt() {
    const std::size_t incident_count = result_.incidents.size();
    has_marginal_check_ = false;
    if (!attempt()) return false;
    if (result_.incidents.size() == incident_count && !has_marginal_check_) return true;
    return checksum_store_->estimate_residual(lane) <=
           confirmation_fraction * residual_limit(grid_.n);
  }

  bool attempt() {
    constexpr int max_retries = 2;
    std::vector<int> retries(grid_.count());
    std::fill_n(reports_, grid_.count(), StepStatus{});
    begun_ = settled_ = 0;
    schedule_.begin();
    while (settled_ < grid_.count()) {
      for (; begun_ < std::min(settled_ + method_.depth, grid_.count()); ++begun_) {
        schedule_.step(begun_, &reports_[begun_]);
        if (!watcher_) continue;
        backend_.drain();
        watcher_(begun_);
      }
      schedule_.settle(settled_);
      if (is_sound(reports_[settled_])) {
        ++settled_;
        continue;
      }
      backend_.drain();
      if (method_.protection < AbftScheme::online || ++retries[settled_] > max_retries ||
          !recompute()) {
        return false;
      }
    }
    backend_.drain();
    schedule_.inject_faults(grid_.count(), FaultPhase::stored, grid_.onwards(0));
    if (method_.protection == AbftScheme::offline) return passes_offline_check();
    return method_.protection != AbftScheme::enhanced || check_factor({});
  }

  bool recompute() {
    if (method_.protection == AbftScheme::enhanced && !check_factor({})) return false;
    const Range columns{settled_, begun_};
    take_back(RecoveryEvent::Kind::recomputed, columns);
    checksum_store_->encode(lane, columns);
    backend_.drain();
    std::fill(reports_ + columns.from, reports_ + columns.to, StepStatus{});
    begun_ = settled_;
    return true;
  }

  // For an ill-conditioned matrix, updated checksums can exceed the tolerance without a fault, and
  // an error may have propagated before its correction. Verifying L L' covers both cases.
  bool passes_offline_check() {
    if (check_factor(grid_.onwards(0)) || passes_factorization_check()) return true;
    check_factor({});
    return passes_factorization_check();
  }

  bool check_factor(Range detect_only_rows) {
    return at_rest([&](StepStatus* report) {
      checksum_store_->check_finished(lane, grid_.onwards(0), {0, settled_}, detect_only_rows,
                                      report);
    });
  }

  bool passes_factorization_check() {
    return at_rest(
        [this](StepStatus* report) { checksum_store_->verify_factorization(lane, report); });
  }

  template <class Verify>
  bool at_rest(Verify check) {
    StepStatus& report = reports_[grid_.count()] = {};
    check(&report);
    backend_.drain();
    return is_sound(report);
  }

  /// Also records the corrections in `report` as recovery events.
  bool is_sound(const StepStatus& report) {
    has_marginal_check_ |= report.marginal != 0;
    if (report.corrected_offset > 0) {
      const Index offset = report.corrected_offset - 1;
      result_.incidents.push_back({RecoveryEvent::Kind::rebuilt_element, settled_,
                                   only(offset % grid_.n), only(offset / grid_.n)});
    }
    if (report.checksum_replaced != 0) {
      result_.incidents.push_back({RecoveryEvent::Kind::replaced_checksum, settled_});
    }
    return report.pivot == 0 && report.corrupted == 0;
  }

  void take_back(RecoveryEvent::Kind kind, Range columns) {
    checksum_store_->restore(lane, columns);
    backend_.drain();
    const Range lost = grid_.cover(columns);
    result_.incidents.push_back({kind, settled_, {lost.from, grid_.n}, lost});
    result_.redone += share_before(begun_) - share_before(columns.from);
  }

  /// The fraction of the factorization's arithmetic in the steps before `step`.
  double share_before(Index step) const {
    const double part = static_cast<double>(grid_.start(step)) / static_cast<double>(grid_.n);
    return part * part * (3 - 2 * part);
  }

  Backend& backend_;
  Method method_;
  Grid grid_;
  ChecksumStore* checksum_store_;
  StepStatus* reports_;
  const StepCallback& watcher_;
  std::vector<Fault> faults_;
  LookaheadScheduler schedule_;
  Result result_;
  Index begun_ = 0;
  Index settled_ = 0;
  bool has_marginal_check_ = false;
};

}  // namespace

bool Result::restarted() const {
  return std::ranges::any_of(incidents, [](const RecoveryEvent& incident) {
    return incident.kind == RecoveryEvent::Kind::restarted;
  });
}

Cholesky::Cholesky(Backend& backend, const Method& method)
    : backend_(backend),
      method_(method),
      checksum_memory_(method.protection == AbftScheme::none
                           ? nullptr
                           : backend.allocate(ChecksumStore::footprint(method.grid))),
      reports_(backend.allocate_reports(method.grid.count() + 1)) {}

Result Cholesky::factorize(double* matrix, std::span<const Fault> faults,
                           const StepCallback& watcher) {
  const Grid& grid = method_.grid;
  View view{nullptr, grid.n, grid.n, grid.n};
  view.data = matrix;
  const auto run = [&](const Method& method, ChecksumStore* checksum_store,
                       std::span<const Fault> pending_faults) {
    return RecoveryDriver(backend_, method, view, checksum_store, reports_.get(), pending_faults,
                          watcher)
        .run();
  };
  if (!checksum_memory_) return run(method_, nullptr, faults);

  ChecksumStore checksum_store(backend_, grid, view, checksum_memory_.get(),
                               method_.protection >= AbftScheme::online);
  Result result = run(method_, &checksum_store, faults);
  if (!result.gave_up) return result;
  // A reproducible failure is not a transient fault. Test whether the matrix is indefinite.
  const Result plain = run({AbftScheme::none, grid, 1, method_.depth}, nullptr, {});
  return plain.indefinite_at ? plain : result;
}

double Cholesky::extra_memory() const {
  const auto n = static_cast<double>(method_.grid.n);
  return checksum_memory_ ? static_cast<double>(ChecksumStore::footprint(method_.grid)) / (n * n)
                          : 0;
}

}  // namespace breakeven::potrf
