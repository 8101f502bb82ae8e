#pragma once

#include <QWidget>

#include "core/model/plan.hpp"

class QLineEdit;

namespace breakeven::gui {

class ToggleButtonGroup;
class IntegerListEdit;

/// The input fields of an MPI communication plan.
class CommForm : public QWidget {
  Q_OBJECT

 public:
  CommForm();

  /// `plan` must be a valid communication plan. Emits no signals.
  void setPlan(const Plan& plan);
  /// If a field is invalid, marks it and throws InputError.
  Plan plan();

 signals:
  void moved();
  void typed();

 private:
  /// Preserves the plan's settings that have no field.
  Plan shown_;
  IntegerListEdit* ranks_;
  IntegerListEdit* threads_;
  ToggleButtonGroup* patterns_;
  ToggleButtonGroup* styles_;
  ToggleButtonGroup* switches_;
  QLineEdit* sizes_;
  QLineEdit* pair_;
};

}  // namespace breakeven::gui
