#pragma once

#include <QWidget>
#include <vector>

#include "core/workloads/option_spec.hpp"
#include "gui/widgets/widget_factory.hpp"

namespace breakeven::gui {

/// A field for each option of the plan's workloads and transfer modes. An option's value is
/// retained while its field is hidden.
class OptionsForm : public QWidget {
  Q_OBJECT

 public:
  /// `before` precedes the fields in the tab order.
  explicit OptionsForm(QWidget* before) : before_(before) {}

  void setOptions(const Options& options);
  void showThoseOf(const Plan& plan);
  /// The visible values that differ from their defaults. If a field is invalid, marks it and throws
  /// InputError.
  Options options();

 signals:
  void moved();
  void typed();

 private:
  struct Field {
    const OptionSpec* spec = nullptr;
    QWidget* control = nullptr;
    const char* textProperty = nullptr;
  };

  Field fieldFor(const OptionSpec& spec);
  void fill(const Field& field) const;

  QWidget* before_;
  QFormLayout* form_ = newForm(this);
  std::vector<Field> fields_;
  Options entered_;
};

}  // namespace breakeven::gui
