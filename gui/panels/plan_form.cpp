#include "gui/panels/plan_form.hpp"

#include <QComboBox>
#include <QFormLayout>
#include <QLineEdit>
#include <QToolButton>
#include <algorithm>
#include <numeric>
#include <set>

#include "core/io/plan_settings.hpp"
#include "core/model/error.hpp"
#include "core/planning/plan_expansion.hpp"
#include "core/util/limits.hpp"
#include "core/workloads/workload.hpp"
#include "gui/charts/text_rendering.hpp"
#include "gui/panels/enum_toggle_group.hpp"
#include "gui/panels/workload_picker.hpp"
#include "gui/widgets/integer_list_edit.hpp"
#include "gui/widgets/options_form.hpp"
#include "gui/widgets/widget_factory.hpp"

namespace breakeven::gui {
namespace {

template <class Test>
bool isTrueForAll(const std::vector<std::string>& workloads, Test test) {
  return std::ranges::all_of(workloads,
                             [&](const std::string& name) { return test(find_workload(name)); });
}

std::vector<std::string> shapesIn(const QString& text) {
  std::vector<std::string> shapes;
  for (const QString& shape : text.split(u';')) shapes.push_back(shape.trimmed().toStdString());
  return shapes;
}

/// Whether each shape has a workload of the same rank, and vice versa.
bool suit(const std::vector<std::string>& shapes, const std::vector<std::string>& workloads) {
  std::set<std::size_t> given;
  std::set<std::size_t> needed;
  for (const std::string& name : workloads) needed.insert(find_workload(name).dimensions.size());
  for (const std::string& shape : shapes) {
    if (trim_and_lowercase(shape) == "square" || trim_and_lowercase(shape) == "all") {
      given.insert(needed.begin(), needed.end());
    } else {
      given.insert(split(shape, ',').size());
    }
  }
  return given == needed;
}

}  // namespace

PlanForm::PlanForm() : more_(new QToolButton), options_(new OptionsForm(more_)) {
  auto* main = new QWidget;
  auto* rest = new QWidget;
  auto* rare = new QWidget;
  auto* column = new QVBoxLayout(this);
  column->setContentsMargins({});
  column->setSpacing(9);
  column->addWidget(main);
  column->addWidget(more_);
  column->addWidget(rest);
  auto* restColumn = new QVBoxLayout(rest);
  restColumn->setContentsMargins({});
  restColumn->setSpacing(9);
  restColumn->addWidget(options_);
  restColumn->addWidget(rare);
  main_ = newForm(main);
  addMainFields(main_);
  addRareFields(newForm(rare));

  more_->setObjectName("more");
  more_->setText("More options");
  more_->setCheckable(true);
  describe(more_, "More options", "The workload's own options, and settings that rarely change");
  rest->hide();
  connect(more_, &QToolButton::toggled, this, [this, rest](bool open) {
    more_->setText(open ? "Fewer options" : "More options");
    rest->setVisible(open);
  });
  connect(options_, &OptionsForm::moved, this, &PlanForm::moved);
  connect(options_, &OptionsForm::typed, this, &PlanForm::typed);
  setPlan({});
}

void PlanForm::addChips(QFormLayout* form, const QString& label, const QString& description,
                        ToggleButtonGroup* chips) const {
  addRow(form, label, description, chips);
  connect(chips, &ToggleButtonGroup::moved, this, &PlanForm::moved);
}

void PlanForm::addTerms(const QString& label, const QString& description, EnumToggleGroup* chips) {
  addChips(main_, label, description, chips);
  terms_.push_back(chips);
  fields_.push_back({chips, [chips](Plan& plan) { chips->readInto(plan); },
                     [chips](const Plan& plan) { chips->showPlan(plan); }});
}

template <class Count>
IntegerListEdit* PlanForm::addCounts(QFormLayout* form, const QString& label,
                                     const QString& description, std::vector<Count> Plan::* member,
                                     std::int64_t maximum) {
  const Plan defaults;
  const bool mayBeEmpty = (defaults.*member).empty();
  auto* field = new IntegerListEdit(label, mayBeEmpty ? "all" : "");
  addRow(form, label, description, field);
  connect(field, &IntegerListEdit::moved, this, &PlanForm::moved);
  connect(field, &IntegerListEdit::typed, this, &PlanForm::typed);
  const auto read = [=](Plan& plan) {
    (plan.*member).clear();
    if (mayBeEmpty && field->text().trimmed().isEmpty()) return;
    for (const QString& count : field->text().split(u',')) {
      (plan.*member)
          .push_back(static_cast<Count>(
              parse_count(label.toLower().toStdString(), count.trimmed().toStdString(), maximum)));
    }
  };
  const auto show = [=](const Plan& plan) {
    QStringList counts;
    for (const Count count : plan.*member) counts.append(QString::number(count));
    field->setText(counts.join(u','));
  };
  fields_.push_back({field, read, show});
  return field;
}

QLineEdit* PlanForm::addText(QFormLayout* form, const QString& label, const QString& description,
                             const std::function<void(Plan&, const std::string&)>& read,
                             const std::function<QString(const Plan&)>& text) {
  auto* edit = new QLineEdit;
  edit->setMaxLength(static_cast<int>(limits::plan_bytes));  // a list of sizes can be long
  addRow(form, label, description, edit);
  connect(edit, &QLineEdit::textEdited, this, &PlanForm::typed);
  fields_.push_back({edit, [=](Plan& plan) { read(plan, edit->text().trimmed().toStdString()); },
                     [=](const Plan& plan) {
                       edit->setText(text(plan));
                       edit->setCursorPosition(0);
                     }});
  return edit;
}

void PlanForm::addMainFields(QFormLayout* form) {
  workloads_ = new WorkloadPicker;
  addRow(form, "Workload", "What is computed", workloads_);
  connect(workloads_, &WorkloadPicker::moved, this, &PlanForm::followWorkloads);
  fields_.push_back({workloads_, [this](Plan& plan) { plan.workloads = workloads_->chosen(); },
                     [this](const Plan& plan) { workloads_->setChosen(plan.workloads); }});
  addTerms("Precision", "How many bits each number has", EnumToggleGroup::ofPrecisions());
  addTerms("Code", "Whose code runs", EnumToggleGroup::ofImpls());

  shapes_ = newCombo();
  shapes_->setEditable(true);
  shapes_->setInsertPolicy(QComboBox::NoInsert);
  shapes_->setCompleter(nullptr);
  addRow(form, "Shape",
         "The dimensions as formulas in d, such as 16d,16d,d. Pick one or write your own; "
         "separate several with semicolons.",
         shapes_);
  connect(shapes_, &QComboBox::activated, this, &PlanForm::moved);
  connect(shapes_->lineEdit(), &QLineEdit::textEdited, this, &PlanForm::typed);
  fields_.push_back({shapes_,
                     [this](Plan& plan) {
                       plan.shapes = shapesIn(shapes_->currentText());
                       // Validate without a size limit, so that size errors are not attributed to
                       // this field.
                       Plan anySize = plan;
                       anySize.sizes.high = limits::dimension;
                       expand_problems(anySize);
                     },
                     [this](const Plan& plan) {
                       QStringList shapes;
                       for (const std::string& shape : plan.shapes) shapes.append(qt(shape));
                       shapes_->setEditText(shapes.join("; "));
                       shapes_->lineEdit()->setCursorPosition(0);
                     }});

  sizes_ = addText(
      form, "Sizes",
      "A range to search, such as 1..2048, or a list, such as 64,128,256. A problem's size is its "
      "largest dimension that varies.",
      [](Plan& plan, const std::string& text) {
        plan.sizes = text.empty() ? SizeSpec{.high = default_max_size(plan)} : parse_sizes(text);
      },
      [](const Plan& plan) { return qt(to_text(plan.sizes)); });
  reuse_ = addCounts(
      form, "Reuse",
      "How many calls are made on the same data. The more there are, the less one copy to "
      "the GPU matters. A list, such as 1,8,64, measures each.",
      &Plan::reuse, limits::reuse);
  reuse_->setStops({1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024});
  threads_ = addCounts(form, "Threads", "How many cores the CPU uses. A list measures each.",
                       &Plan::threads, limits::threads);
  addTerms("Transfers", "How the data gets to the GPU", EnumToggleGroup::ofModes());
  addTerms("Host memory", "The kind of main memory that the data starts from",
           EnumToggleGroup::ofHosts());
}

void PlanForm::addRareFields(QFormLayout* form) {
  std::vector<ToggleButtonGroup::Choice> toggles;
  for (const PlanSetting& setting : plan_settings()) {
    if (setting.form == PlanSetting::Form::toggle)
      toggles.push_back({setting.name, setting.description});
  }
  auto* chips = new ToggleButtonGroup(toggles);
  addChips(form, "Switches", "What is measured, and how", chips);
  fields_.push_back({chips,
                     [chips](Plan& plan) {
                       for (const PlanSetting& setting : plan_settings()) {
                         if (std::ranges::contains(chips->chosen(), setting.name))
                           apply_setting_values({{&setting, {"true"}}}, plan);
                       }
                       if (!plan.gpu) plan.modes.clear();
                     },
                     [chips](const Plan& plan) {
                       std::vector<std::string> names;
                       for (const PlanSetting& setting : plan_settings()) {
                         if (!setting.get(plan).empty()) names.emplace_back(setting.name);
                       }
                       chips->setChosen(names);
                     }});
  for (const PlanSetting& setting : plan_settings()) {
    if (setting.form != PlanSetting::Form::single) continue;
    QString label = qt(setting.name);
    label[0] = label[0].toUpper();
    addText(
        form, label, qt(setting.description),
        [&setting](Plan& plan, const std::string& text) {
          if (!text.empty()) apply_setting_values({{&setting, {text}}}, plan);
        },
        [&setting](const Plan& plan) {
          const PlanSetting::Values values = setting.get(plan);
          return values.empty() ? QString() : qt(values.front());
        });
  }
}

void PlanForm::offerChoices() {
  const std::vector<std::string>& chosen = workloads_->chosen();
  for (EnumToggleGroup* chips : terms_) main_->setRowVisible(chips, chips->offerFor(chosen) > 1);
  offerShapes();
  const auto hideIf = [&](QWidget* control, auto isPointless) {
    main_->setRowVisible(control, !isTrueForAll(chosen, isPointless));
  };
  hideIf(reuse_, [](const Workload& workload) { return workload.requires_single_call; });
  hideIf(threads_, [](const Workload& workload) { return workload.cpu_impls.empty(); });
  hideIf(shapes_, [this](const Workload& workload) {
    return workload.dimensions.size() == 1 && shapes_->currentText() == "square";
  });
  sizes_->setPlaceholderText(qt(to_text({.high = default_max_size({.workloads = chosen})})));
}

void PlanForm::followWorkloads() {
  if (!suit(shapesIn(shapes_->currentText()), workloads_->chosen())) shapes_->setEditText("square");
  offerChoices();
  for (EnumToggleGroup* chips : terms_) chips->completeFor(workloads_->chosen());
  if (!sizes_->isModified()) sizes_->setText(sizes_->placeholderText());
  emit moved();
}

void PlanForm::offerShapes() {
  const QString typed = shapes_->currentText();
  const auto offer = [this](std::string_view shape, std::string_view description) {
    if (shapes_->findText(qt(shape)) >= 0) return;
    shapes_->addItem(qt(shape));
    shapes_->setItemData(shapes_->count() - 1, tip(qt(description)), Qt::ToolTipRole);
  };
  shapes_->clear();
  offer("square", "All dimensions are equal");
  offer("all", "Every named shape of each workload");
  for (const std::string& name : workloads_->chosen()) {
    for (const NamedShape& shape : find_workload(name).shapes)
      offer(shape.formula, shape.description);
  }
  shapes_->setEditText(typed);
  shapes_->lineEdit()->setCursorPosition(0);
}

void PlanForm::setPlan(const Plan& plan) {
  for (const Field& field : fields_) field.show(plan);
  offerChoices();
  options_->setOptions(plan.options);
}

Plan PlanForm::plan() {
  Plan plan;
  for (const Field& field : fields_) {
    try {
      readField(field.control, [&] { field.read(plan); });
    } catch (const InputError&) {
      if (main_->indexOf(field.control) >= 0) main_->setRowVisible(field.control, true);
      throw;
    }
  }
  options_->showThoseOf(plan);
  plan.options = options_->options();
  expand_problems(plan);
  return plan;
}

void PlanForm::setUsableCores(int cores) {
  std::vector<std::int64_t> stops(std::max(cores, 1));
  std::ranges::iota(stops, 1);
  threads_->setStops(std::move(stops));
}

bool PlanForm::expanded() const { return more_->isChecked(); }

void PlanForm::setExpanded(bool expanded) { more_->setChecked(expanded); }

}  // namespace breakeven::gui
