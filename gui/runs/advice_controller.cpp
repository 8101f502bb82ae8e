#include "gui/runs/advice_controller.hpp"

#include "gui/runs/run_controller.hpp"

namespace breakeven::gui {
namespace {

std::string formatAdviceError(const InsufficientDataError& error, const char* alternative) {
  return "It cannot be predicted, because " + error.cause + ". Calibrate, " + alternative +
         ", or measure the case itself.";
}

}  // namespace

AdviceController::AdviceController(RunController& bench) : controller_(bench) {
  connect(&controller_, &RunController::finished, this, [this](const RunSnapshotPtr& run) {
    if (run && !run->fromFile && run->header->plan == trial_.plan &&
        !trial_.asked.question.dims.empty())
      trial_.run = run;
    emit learned();
  });
}

AdviceState AdviceController::computeAdvice(const AdviceInput& asked) {
  AdviceState adviceState{.asked = asked, .trial = trial_.asked == asked ? trial_.run : nullptr};
  const RunListEntry* shown = controller_.runList().shown();
  if (shown == nullptr) {
    adviceState.errorMessage =
        "Predictions come from a run. Calibrate this machine, open a run, or try a recording.";
  } else if (controller_.isMeasuring(*shown)) {
    adviceState.errorMessage = "The prediction follows when the run ends.";
  } else {
    if (fit_.run != shown->snapshot || fit_.routine != asked.routine) fit(asked.routine);
    adviceState.model = fit_.model;
    adviceState.errorMessage = fit_.errorMessage;
  }
  try {
    if (adviceState.model) adviceState.advice = adviceState.model->advise(asked.question);
  } catch (const InsufficientDataError& error) {
    adviceState.errorMessage = formatAdviceError(error, "ask about the other kind");
  }
  return adviceState;
}

void AdviceController::fit(const Problem& routine) {
  const RunListEntry& shown = *controller_.runList().shown();
  fit_ = {shown.snapshot, routine, nullptr, "Fitting a cost model to the run."};
  controller_.runInBackground([this, record = shown.record, requested = fit_]() -> Callback {
    FittedModel done{requested.run, requested.routine};
    try {
      done.model = std::make_shared<const CostModel>(record->copy(), done.routine.workload,
                                                     done.routine.precision);
    } catch (const InsufficientDataError& error) {
      done.errorMessage = formatAdviceError(error, "open another run");
    }
    return [this, done] {
      if (fit_.run != done.run || fit_.routine != done.routine) return;
      fit_ = done;
      emit learned();
    };
  });
}

void AdviceController::measure(const AdviceState& adviceState) {
  const AdviceInput& asked = adviceState.asked.value();
  trial_ = {asked, trialPlan(asked, adviceState.advice)};
  controller_.measureInBackground(trial_.plan);
  emit learned();
}

}  // namespace breakeven::gui
