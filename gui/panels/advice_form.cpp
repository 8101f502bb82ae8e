#include "gui/panels/advice_form.hpp"

#include <QComboBox>
#include <QFormLayout>
#include <QLineEdit>

#include <algorithm>
#include <format>

#include "core/model/error.hpp"
#include "core/util/limits.hpp"
#include "core/util/strings.hpp"
#include "core/workloads/workload.hpp"
#include "gui/charts/text_rendering.hpp"
#include "gui/widgets/integer_list_edit.hpp"
#include "gui/widgets/widget_factory.hpp"

namespace breakeven::gui {
namespace {

void addChoice(QComboBox* combo, std::string_view name, std::string_view description) {
  combo->addItem(qt(name));
  combo->setItemData(combo->count() - 1, tip(qt(description)), Qt::ToolTipRole);
}

template <class Range>
QString listed(const Range& range) {
  return qt(join(range, ", "));
}

}  // namespace

AdviceForm::AdviceForm()
    : form_(newForm(this)),
      workload_(newCombo()),
      precision_(newCombo()),
      dims_(new QLineEdit),
      reuse_(new IntegerListEdit("Calls", {})),
      host_(newCombo()) {
  for (const Workload* workload : workloads()) {
    if (!workload->cpu_impls.empty() && !workload->gpu_impls.empty())
      addChoice(workload_, workload->name, workload->summary);
  }
  for (const Term<HostMemoryKind>& host : terms<HostMemoryKind>())
    addChoice(host_, host.name, host.description);
  reuse_->setStops({1, 2, 3, 5, 10, 20, 50, 100, 200, 500, 1000});
  addRow(form_, "Workload", "What your program computes", workload_);
  addRow(form_, "Precision", "How many bits each number has", precision_);
  addRow(form_, "Dimensions", "The problem's dimensions, as 3000, 200, 64 or 3000x200x64", dims_);
  addRow(form_, "Calls", "The reuse: how many calls your program makes on the same data", reuse_);
  addRow(form_, "Host memory", "That of malloc, new and most libraries is pageable", host_);
  connect(workload_, &QComboBox::activated, this, &AdviceForm::followWorkload);
  for (QComboBox* combo : {workload_, precision_, host_})
    connect(combo, &QComboBox::activated, this, &AdviceForm::edited);
  connect(dims_, &QLineEdit::textEdited, this, &AdviceForm::edited);
  connect(reuse_, &IntegerListEdit::moved, this, &AdviceForm::edited);
  connect(reuse_, &IntegerListEdit::typed, this, &AdviceForm::edited);
  setQuestion({});
  setRoutine({Plan().workloads.front(), Plan().precisions.front()});
}

void AdviceForm::followWorkload() {
  const Workload& workload = find_workload(workload_->currentText().toStdString());
  const QString precision = precision_->currentText();
  precision_->clear();
  for (const Term<Precision>& term : terms<Precision>()) {
    if (std::ranges::contains(workload.precisions, term.value))
      addChoice(precision_, term.name, term.description);
  }
  precision_->setCurrentText(precision);
  const QString names = listed(workload.dimensions);
  const bool sameRank = dims_->placeholderText().count(u',') == names.count(u',');
  if (dims_->text().isEmpty() || !sameRank) {
    const Shape square(workload.shapes.front().formula);
    dims_->setText(
        listed(square.dims(square.size_at_least(workload.default_max_size / 2).value_or(1))));
  }
  dims_->setPlaceholderText(names);
  static_cast<QLabel*>(form_->labelForField(dims_))
      ->setText(workload.dimensions.size() > 1 ? names : "Size (" + names + ")");
  form_->setRowVisible(reuse_, !workload.requires_single_call);
}

Problem AdviceForm::routine() const {
  return {workload_->currentText().toStdString(),
          parse_term<Precision>("precision", precision_->currentText().toStdString())};
}

AdviceInput AdviceForm::asked() {
  AdviceInput asked{routine()};
  const Workload& workload = find_workload(asked.routine.workload);
  asked.question.dims = readField(dims_, [&] {
    Dims dims = parse_dims(dims_->text().toStdString());
    if (dims.size() == workload.dimensions.size()) return dims;
    throw InputError(std::format("{} takes {}", workload.name, join(workload.dimensions, ", ")));
  });
  asked.question.reuse = readField(reuse_, [&] {
    return workload.requires_single_call
               ? 1
               : parse_count("calls", reuse_->text().trimmed().toStdString(), limits::reuse);
  });
  asked.question.host =
      parse_term<HostMemoryKind>("host memory", host_->currentText().toStdString());
  return asked;
}

void AdviceForm::setRoutine(const Problem& routine) {
  if (workload_->findText(qt(routine.workload)) < 0) return;
  workload_->setCurrentText(qt(routine.workload));
  followWorkload();
  precision_->setCurrentText(qt(get_name(routine.precision)));
}

void AdviceForm::setQuestion(const AdviceQuery& question) {
  dims_->setText(listed(question.dims));
  reuse_->setText(QString::number(question.reuse));
  host_->setCurrentText(qt(get_name(question.host)));
}

QStringList AdviceForm::entries() const {
  return {workload_->currentText(), precision_->currentText(), dims_->text(), reuse_->text(),
          host_->currentText()};
}

void AdviceForm::setEntries(const QStringList& entries) {
  if (entries.size() != this->entries().size()) return;
  setRoutine({entries[0].toStdString()});
  precision_->setCurrentText(entries[1]);
  dims_->setText(entries[2]);
  reuse_->setText(entries[3]);
  host_->setCurrentText(entries[4]);
}

}  // namespace breakeven::gui
