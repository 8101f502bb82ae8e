#pragma once

#include <QWidget>

#include "gui/views/result_summary.hpp"
#include "gui/widgets/widget_factory.hpp"

namespace breakeven::gui {

/// Displays the ResultSummary above the chart.
class SummaryBanner : public QWidget {
 public:
  SummaryBanner();
  void setAnswer(const ResultSummary& answer);

 private:
  QLabel* headline_ = plainLabel("headline");
  QLabel* detail_ = plainLabel("detail");
  QLabel* origin_ = plainLabel("origin");
};

}  // namespace breakeven::gui
