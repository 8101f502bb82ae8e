#include <cstdlib>

#include "core/analysis/comparison.hpp"
#include "core/analysis/thresholds.hpp"
#include "core/io/export_formats.hpp"
#include "core/io/gpu_blob/import.hpp"
#include "core/io/plan_file.hpp"
#include "core/io/run_file.hpp"
#include "core/io/worker_protocol.hpp"
#include "core/model/error.hpp"
#include "core/report/format.hpp"
#include "core/util/units.hpp"

namespace {

using namespace breakeven;

/// Whatever is read must be fit to analyse, export and save again.
void use(const Run& run) {
  format_caption(run.header());
  for (const Threshold& threshold : compute_thresholds(run))
    format_number(find_deciding_points(run, threshold).baseline.gflops());
  compare(run, run);
  std::size_t kept = 0;
  try {
    kept = parse_run(serialize_run(run)).events().size();
  } catch (const InputError&) {
    std::abort();
  }
  if (kept != run.events().size()) std::abort();
  for (const ExportFormat& format : export_formats()) format.make(run);
}

template <class Read>
void attempt(Read read) {
  try {
    read();
  } catch (const InputError&) {
    // The one way in which a reader may refuse.
  }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  const std::string_view text(data, size);
  attempt([text] { command_line(parse_plan(text)); });
  attempt([text] { use(parse_run(text)); });
  attempt([text] { use(gpu_blob::run_from({gpu_blob::parse_table(text, "").rows})); });
  attempt([text] { parse_request(text); });
  return 0;
}
