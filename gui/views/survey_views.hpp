#pragma once

#include "gui/plot/figure.hpp"
#include "gui/views/result_summary.hpp"
#include "gui/views/table_views.hpp"

/// The views of a survey. They are empty for any other run.
namespace breakeven::gui {

bool showsSurvey(const ViewInput& viewInput);
/// For each series of the plan, every device's time relative to the median.
Figure spreadPage(const ViewInput& viewInput);
/// One row per device and series, outliers first.
Table membersTable(const ViewInput& viewInput);
ResultSummary surveyAnswer(const ViewInput& viewInput);

}  // namespace breakeven::gui
