#include "gui/lessons/bit_flip_demo.hpp"

#include <QStringList>
#include <algorithm>
#include <cmath>

#include "core/workloads/potrf/spd_matrix.hpp"

namespace breakeven::gui {
namespace {

std::vector<bool> findCorrupted(const std::vector<double>& matrix,
                                const std::vector<double>& clean) {
  std::vector<bool> corrupted(matrix.size());
  for (std::size_t at = 0; at < matrix.size(); ++at) {
    corrupted[at] = !(std::abs(matrix[at] - clean[at]) <= potrf::residual_limit(flipGrid.n));
  }
  return corrupted;
}

/// The text numbers steps, rows and columns from 1.
QString sentenceFor(const potrf::RecoveryEvent& incident) {
  using Kind = potrf::RecoveryEvent::Kind;
  const QString check = incident.step == flipGrid.count()
                            ? "The final check"
                            : QString("Step %1").arg(incident.step + 1);
  switch (incident.kind) {
    case Kind::rebuilt_element:
      return QString("%1 rebuilt row %2, column %3.")
          .arg(check)
          .arg(incident.rows.from + 1)
          .arg(incident.columns.from + 1);
    case Kind::replaced_checksum: return check + " replaced a checksum.";
    case Kind::recomputed: return check + " failed a check and was done again.";
    default: return check + " found damage that it could not mend.";
  }
}

}  // namespace

QString BitFlipTrace::verdict() const {
  switch (outcome.fault_outcome) {
    case potrf::FaultOutcome::repaired: return "Repaired";
    case potrf::FaultOutcome::restarted: return "Started again";
    case potrf::FaultOutcome::harmless: return "Harmless";
    default: return outcome.result.has_factor() ? "Wrong factor" : "No factor";
  }
}

QString BitFlipTrace::account() const {
  const potrf::Result& result = outcome.result;
  if (result.indefinite_at) {
    return QString("It takes the matrix to be not positive definite, at column %1.")
        .arg(*result.indefinite_at);
  }
  QStringList sentences;
  for (const potrf::RecoveryEvent& incident : result.incidents) {
    const bool isCorrection = incident.kind == potrf::RecoveryEvent::Kind::rebuilt_element;
    // A corrupted input can require correcting a whole row; the event names only one element of it.
    const bool isSideEffect =
        isCorrection && incident.columns.from / flipGrid.block == incident.step;
    sentences << (isSideEffect ? QString("Step %1 rebuilt its output in row %2.")
                                     .arg(incident.step + 1)
                                     .arg(incident.rows.from + 1)
                               : sentenceFor(incident));
  }
  sentences.removeDuplicates();
  // A restart discards the earlier corrections, so report only the last event.
  if (result.restarted()) sentences = QStringList{sentences.back()};
  if (sentences.size() > 2) sentences = {sentences.front(), sentences.back()};
  if (sentences.isEmpty()) sentences << "Nothing was noticed.";
  if (result.redone > 0) sentences << QString("%1% more work.").arg(100 * result.redone, 0, 'f', 0);
  sentences << (std::isfinite(outcome.residual)
                    ? QString("Residual\u00a0%1.").arg(outcome.residual, 0, 'e', 0)
                    : "The factor is not finite.");
  return sentences.join(' ');
}

BitFlipTrace traceBitFlip(potrf::Backend& cpu, potrf::AbftScheme protection,
                          const potrf::Fault& fault) {
  potrf::Trial trial(cpu, potrf::SpdMatrixSpec{flipGrid.n, potrf::Spectrum::scattered, 4}.matrix(),
                     flipGrid.n, 1);
  // Look-ahead is disabled, so that the steps run in the displayed order.
  const potrf::Method method{protection, flipGrid, 1, 1};
  std::vector<std::vector<double>> clean;
  trial.run(method, {}, [&](potrf::Index) { clean.push_back(trial.fetch()); });
  BitFlipTrace trace;
  trace.outcome = trial.run(method, {&fault, 1}, [&](potrf::Index step) {
    trace.frames.push_back({step, findCorrupted(trial.fetch(), clean[step])});
  });
  if (trace.outcome.result.has_factor()) {
    trace.frames.push_back({flipGrid.count(), findCorrupted(trial.fetch(), clean.back())});
  }
  return trace;
}

potrf::Fault possibleFault(potrf::Fault requested) {
  const auto exposed = [&] { return potrf::exposure(flipGrid, requested.step, requested.phase); };
  while (exposed().empty()) requested.step += requested.step == 0 ? 1 : -1;
  const auto into = [](potrf::Index index, potrf::Range blocks) {
    const potrf::Index block = std::clamp(index / flipGrid.block, blocks.from, blocks.to - 1);
    return flipGrid.start(block) + index % flipGrid.block;
  };
  requested.column = into(requested.column, exposed().columns);
  requested.row = std::max(into(requested.row, exposed().rows), requested.column);
  return requested;
}

}  // namespace breakeven::gui
