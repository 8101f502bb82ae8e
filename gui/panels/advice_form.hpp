#pragma once

#include <QWidget>

#include "gui/views/advice_state.hpp"

class QComboBox;
class QFormLayout;
class QLineEdit;

namespace breakeven::gui {

class IntegerListEdit;

/// The input fields of an advice query.
class AdviceForm : public QWidget {
  Q_OBJECT

 public:
  AdviceForm();

  /// If a field is invalid, marks it and throws InputError.
  AdviceInput asked();
  Problem routine() const;

  /// The setters emit no signals.
  void setRoutine(const Problem& routine);
  void setQuestion(const AdviceQuery& question);
  /// The raw field contents, valid or not, for the saved preferences.
  QStringList entries() const;
  void setEntries(const QStringList& entries);

 signals:
  void edited();

 private:
  void followWorkload();

  QFormLayout* form_;
  QComboBox* workload_;
  QComboBox* precision_;
  QLineEdit* dims_;
  IntegerListEdit* reuse_;
  QComboBox* host_;
};

}  // namespace breakeven::gui
