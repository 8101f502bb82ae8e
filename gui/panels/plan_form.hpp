#pragma once

#include <QWidget>
#include <functional>
#include <vector>

#include "core/model/plan.hpp"

class QComboBox;
class QFormLayout;
class QLineEdit;
class QToolButton;

namespace breakeven::gui {

class ToggleButtonGroup;
class IntegerListEdit;
class OptionsForm;
class EnumToggleGroup;
class WorkloadPicker;

/// The input fields of a Plan. Shows only the settings that the selected workloads support.
class PlanForm : public QWidget {
  Q_OBJECT

 public:
  PlanForm();

  /// `plan` must be valid. Emits no signals.
  void setPlan(const Plan& plan);
  /// If a field is invalid, marks it and throws InputError.
  Plan plan();

  void setUsableCores(int cores);
  bool expanded() const;
  void setExpanded(bool expanded);

 signals:
  void moved();
  void typed();

 private:
  using Read = std::function<void(Plan&)>;
  using Show = std::function<void(const Plan&)>;
  struct Field {
    QWidget* control = nullptr;
    Read read;
    Show show;
  };

  void addMainFields(QFormLayout* form);
  void addRareFields(QFormLayout* form);
  void addChips(QFormLayout* form, const QString& label, const QString& description,
                ToggleButtonGroup* chips) const;
  void addTerms(const QString& label, const QString& description, EnumToggleGroup* chips);
  template <class Count>
  IntegerListEdit* addCounts(QFormLayout* form, const QString& label, const QString& description,
                             std::vector<Count> Plan::* member, std::int64_t maximum);
  QLineEdit* addText(QFormLayout* form, const QString& label, const QString& description,
                     const std::function<void(Plan&, const std::string&)>& read,
                     const std::function<QString(const Plan&)>& text);
  void offerChoices();
  void offerShapes();
  void followWorkloads();

  std::vector<Field> fields_;
  std::vector<EnumToggleGroup*> terms_;
  QFormLayout* main_ = nullptr;
  WorkloadPicker* workloads_ = nullptr;
  QLineEdit* sizes_ = nullptr;
  IntegerListEdit* reuse_ = nullptr;
  QComboBox* shapes_ = nullptr;
  IntegerListEdit* threads_ = nullptr;
  QToolButton* more_;
  OptionsForm* options_;
};

}  // namespace breakeven::gui
