#include "cuda/transfer/timeline_recorder.hpp"

#include <algorithm>
#include <array>

namespace breakeven::cuda {

SharedHandle<cudaEvent_t> TimelineRecorder::stamp(const CudaStream& lane) {
  SharedHandle<cudaEvent_t> event = create_timing_event();
  lane.signal(event.get());
  return event;
}

Timeline TimelineRecorder::timeline() const {
  Timeline all;
  double total = 0;
  for (const EventPair& event_pair : event_pairs_) {
    all.push_back({event_pair.phase, seconds_between(origin_.get(), event_pair.start.get()),
                   seconds_between(origin_.get(), event_pair.end.get())});
    total = std::max(total, all.back().end);
  }
  std::ranges::sort(all, {}, &PhaseSpan::start);
  Timeline joined;
  std::array<std::optional<std::size_t>, 3> latest;
  for (const PhaseSpan& span : all) {
    std::optional<std::size_t>& last_index = latest[static_cast<std::size_t>(span.phase)];
    if (last_index && (span.start < joined[*last_index].end ||
                       span.end - joined[*last_index].start < total / 100)) {
      joined[*last_index].end = std::max(joined[*last_index].end, span.end);
    } else {
      last_index = joined.size();
      joined.push_back(span);
    }
  }
  return joined;
}

}  // namespace breakeven::cuda
