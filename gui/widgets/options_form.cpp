#include "gui/widgets/options_form.hpp"

#include <QComboBox>
#include <QFileDialog>
#include <QFormLayout>
#include <QLineEdit>

#include "core/model/error.hpp"
#include "core/workloads/input_file.hpp"
#include "core/workloads/workload.hpp"
#include "gui/charts/text_rendering.hpp"
#include "gui/widgets/widget_factory.hpp"

namespace breakeven::gui {
namespace {

const QString askForFile = "From a file…";

/// Of options with the same name, keeps only the first.
std::vector<const OptionSpec*> specsOf(const Plan& plan) {
  std::vector<const OptionSpec*> specs;
  const auto add = [&](std::span<const OptionSpec> some) {
    for (const OptionSpec& spec : some) {
      if (std::ranges::count(specs, spec.name, &OptionSpec::name) == 0) specs.push_back(&spec);
    }
  };
  for (const std::string& name : plan.workloads) add(find_workload(name).options);
  for (const TransferMode mode : plan.gpu_modes()) add(get_mode_options(mode));
  return specs;
}

}  // namespace

OptionsForm::Field OptionsForm::fieldFor(const OptionSpec& spec) {
  const auto keep = [this, &spec](const QString& text) {
    entered_[std::string(spec.name)] = text.toStdString();
  };
  if (spec.kind == OptionSpec::Kind::choice) {
    QComboBox* combo = newCombo();
    for (const std::string_view choice : spec.choices)
      combo->addItem(choice == input_file::placeholder ? askForFile : qt(choice));
    const Field field{&spec, combo, "currentText"};
    connect(combo, &QComboBox::textActivated, this, [this, field, keep](QString text) {
      if (text == askForFile) text = QFileDialog::getOpenFileName(this, qt(field.spec->label));
      if (!text.isEmpty()) keep(text);
      fill(field);
      if (!text.isEmpty()) emit moved();
    });
    return field;
  }
  auto* edit = new QLineEdit;
  edit->setPlaceholderText(qt(spec.default_value));
  connect(edit, &QLineEdit::textEdited, this, keep);
  connect(edit, &QLineEdit::textEdited, this, &OptionsForm::typed);
  return {&spec, edit, "text"};
}

void OptionsForm::fill(const Field& field) const {
  std::string value(field.spec->default_value);
  try {
    value = canonical_value(*field.spec, option_value({field.spec, 1}, entered_, field.spec->name));
  } catch (const InputError&) {  // NOLINT(bugprone-empty-catch)
                                 // Keep the default: the value belongs to another workload's option
                                 // of the same name.
  }
  // Add a selected file's path to the choices.
  if (auto* combo = qobject_cast<QComboBox*>(field.control);
      combo && combo->findText(qt(value)) < 0)
    combo->insertItem(combo->count() - 1, qt(value));
  field.control->setProperty(field.textProperty, qt(value));
}

void OptionsForm::setOptions(const Options& options) {
  entered_ = options;
  for (const Field& field : fields_) fill(field);
}

void OptionsForm::showThoseOf(const Plan& plan) {
  const std::vector<const OptionSpec*> specs = specsOf(plan);
  if (std::ranges::equal(specs, fields_, {}, {}, &Field::spec)) return;
  while (form_->rowCount() > 0) form_->removeRow(0);
  fields_.clear();
  QWidget* previous = before_;
  for (const OptionSpec* spec : specs) {
    const Field& field = fields_.emplace_back(fieldFor(*spec));
    addRow(form_, qt(spec->label), qt(spec->description), field.control);
    field.control->show();
    fill(field);
    setTabOrder(std::exchange(previous, field.control), field.control);
  }
}

Options OptionsForm::options() {
  Options options;
  for (const auto& [spec, control, textProperty] : fields_) {
    const std::string text = control->property(textProperty).toString().trimmed().toStdString();
    readField(control, [&, spec = spec] {
      if (!text.empty())
        options.merge(select_options({spec, 1}, {{std::string(spec->name), text}}));
    });
  }
  return options;
}

}  // namespace breakeven::gui
