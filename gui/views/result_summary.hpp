#pragma once

#include <string>

#include "gui/views/view_input.hpp"

namespace breakeven::gui {

/// A text summary of the results.
struct ResultSummary {
  std::string headline;  ///< "DGEMM: offload from n = 83 (80-88) if data is reused 8 times"
  std::string detail;    ///< Speed-up, the other series' thresholds, and caveats.
  std::string origin;    ///< The text of `formatDataSource`; may be empty.
};

ResultSummary summarizeResults(const ViewInput& viewInput);

/// "DGEMM" for the square shape, else with the formula, and then any options.
std::string formatTitle(const Problem& problem);
/// The verification status and quality flags of `point`, such as "passed, noisy".
std::string formatPointStatus(const Point& point);
/// A suffix that reports a throttled or shared GPU; otherwise empty.
std::string formatGpuStateRemarks(const Point& point);
/// The BLAS library's name, or "GPU-BLOB" for an imported run, whose files name no library.
std::string getLibraryName(const RunSnapshot& run);
/// Names the machine and the date, and states whether `run` is a recording.
std::string formatCaption(const RunSnapshot& run);
/// States which data is recorded or imported; empty if all of it was just measured.
std::string formatDataSource(const RunSnapshot& run);
/// Lists the selected series and sizes that the recording lacks; empty if there are none.
std::string formatUnrecorded(const Selection& focus);

/// Appends `more` to `text`, with `separator` between them if neither is empty.
void append(std::string& text, const std::string& more, const char* separator = " ");

}  // namespace breakeven::gui
