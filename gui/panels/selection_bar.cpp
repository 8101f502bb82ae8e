#include "gui/panels/selection_bar.hpp"

#include <QBoxLayout>
#include <QComboBox>

#include "core/report/format.hpp"
#include "gui/charts/text_rendering.hpp"
#include "gui/runs/run_list.hpp"
#include "gui/views/chart_builders.hpp"
#include "gui/views/display_units.hpp"
#include "gui/widgets/widget_factory.hpp"

namespace breakeven::gui {

SelectionBar::SelectionBar(RunList& runList)
    : runList_(runList),
      runs_(newCombo("Open runs", "Which of the open runs is shown")),
      problems_(newCombo("Problem", "Which problem of the run is shown")),
      reuses_(newCombo("Reuse shown", "Which number of calls on the same data is shown")),
      units_(newCombo("Unit", "The unit in which speeds are shown and exported")),
      sizes_(newCombo("Size shown", "The size at which one call is shown")) {
  auto* row = new QHBoxLayout(this);
  row->setContentsMargins({});
  for (QComboBox* combo : {runs_, problems_, reuses_, units_, sizes_}) {
    combo->setSizeAdjustPolicy(QComboBox::AdjustToContents);

    combo->setMinimumWidth(70);
    combo->setMaximumWidth(230);
    row->addWidget(combo);
    combo->hide();
  }
  connect(&runList_, &RunList::runsChanged, this, &SelectionBar::listRuns);
  connect(runs_, &QComboBox::activated, this, [this](int at) {
    runList_.show(runList_.runs()[at].record.get());
    emit runPicked();
  });
  connect(problems_, &QComboBox::activated, this, [this](int at) {
    emit focusPicked({focus_.run, static_cast<std::size_t>(at), focus_.reuse});
  });
  connect(reuses_, &QComboBox::activated, this, [this](int at) {
    emit focusPicked(
        {focus_.run, focus_.problemIndex, focus_.run->reuses(focus_.problemIndex)[at]});
  });
  connect(units_, &QComboBox::activated, this,
          [this](int at) { emit unitPicked(listUnits(focus_.problem())[at]); });
  connect(sizes_, &QComboBox::activated, this,
          [this](int at) { emit sizePicked(timelineSizes(focus_)[at]); });
}

void SelectionBar::listRuns() {
  QStringList names;
  for (const RunListEntry& run : runList_.runs()) {
    QString name = run.name;
    if (run.snapshot->series_by_problem.size() == 1 && !run.isTransient)
      name += ": " + qt(formatTitle(run.snapshot->problem(0)));
    names.append(run.pinned ? name + " (baseline)" : name);
  }
  fillCombo(runs_, names,
            runList_.shown() ? static_cast<int>(runList_.shown() - runList_.runs().data()) : -1);
  runs_->setVisible(!names.isEmpty());
}

void SelectionBar::setViewInput(const ViewInput& viewInput, ViewControl control) {
  focus_ = viewInput.focus;
  listFocuses(control == ViewControl::question ? Selection() : focus_);
  listControl(viewInput, focus_ ? control : ViewControl::none);
}

void SelectionBar::listControl(const ViewInput& viewInput, ViewControl control) {
  const auto list = [](QComboBox* combo, const auto& values, auto current, auto wordsFor) {
    QStringList entries;
    for (const auto value : values) entries.append(wordsFor(value));
    fillCombo(combo, entries, static_cast<int>(entries.indexOf(wordsFor(current))));
  };
  if (control == ViewControl::unit) {
    list(units_, listUnits(focus_.problem()), unitOf(viewInput),
         [this](Unit unit) { return qt(labelOf(unit, focus_.problem())); });
  } else if (control == ViewControl::size) {
    list(sizes_, timelineSizes(focus_), timelineSize(viewInput),
         [](std::int64_t size) { return QString("Size %1").arg(size); });
  }
  units_->setVisible(control == ViewControl::unit);
  sizes_->setVisible(control == ViewControl::size && sizes_->count() > 0);
}

void SelectionBar::listFocuses(const Selection& focus) {
  QStringList problems;
  QStringList reuses;
  for (std::size_t problemIndex = 0; focus && problemIndex < focus.run->series_by_problem.size();
       ++problemIndex) {
    problems.append(qt(format_problem(focus.run->problem(problemIndex))));
  }
  const auto reuseText = [](std::int64_t reuse) { return QString("Reuse %1").arg(reuse); };
  if (focus) {
    for (const std::int64_t reuse : focus.run->reuses(focus.problemIndex))
      reuses.append(reuseText(reuse));
  }
  fillCombo(problems_, problems, static_cast<int>(focus.problemIndex));
  fillCombo(reuses_, reuses, static_cast<int>(reuses.indexOf(reuseText(focus.reuse))));
  problems_->setVisible(problems.size() > 1);
  reuses_->setVisible(reuses.size() > 1);
}

}  // namespace breakeven::gui
