#include "gui/runs/event_publisher.hpp"

#include <utility>

namespace breakeven::gui {
namespace {

constexpr std::chrono::milliseconds refreshInterval{100};
constexpr int measuringPerAnalysing = 8;

}  // namespace

EventPublisher::EventPublisher(RunDocument& record, RunControl& runControl,
                               std::function<void(RunUpdate)> publish)
    : record_(record), run_control_(runControl), publish_(std::move(publish)) {}

void EventPublisher::note(const std::optional<std::string>& errorMessage) {
  if (errorMessage) pending_.errorMessage = *errorMessage;
}

void EventPublisher::begin(Run run) {
  note(record_.begin(std::move(run)));
  publish();
}

void EventPublisher::add(const Event& event) {
  const Clock::time_point now = Clock::now();
  bool worthShowing = now >= due_;
  if (const auto* progress = std::get_if<Progress>(&event)) {
    pending_.progress = *progress;
  } else {
    note(record_.add(event));
  }
  if (const auto* end = std::get_if<RunEnd>(&event)) {
    if (end->outcome == Outcome::failed) note(end->reason);
  } else if (std::holds_alternative<Measurement>(event)) {
    // Publish the first measurement and slow ones immediately: the next event may be much later.
    worthShowing |=
        !std::exchange(shownPoints_, true) || now - lastMeasurement_ > refreshInterval / 2;
    if (worthShowing) publish();
    lastMeasurement_ = Clock::now();
  } else if (worthShowing) {
    publish();
  }
}

void EventPublisher::warn(const std::string& errorMessage) {
  note(errorMessage);
  publish();
}

void EventPublisher::publish() {
  const Clock::time_point start = Clock::now();
  RunUpdate update = pending_;
  update.snapshot = record_.snapshot();
  pending_.errorMessage.clear();
  const Clock::time_point now = Clock::now();
  due_ = now + std::max<Clock::duration>(refreshInterval, measuringPerAnalysing * (now - start));
  // The GUI thread is about to paint, and clears the busy flag when it is idle again.
  run_control_.set_busy(true);
  publish_(std::move(update));
}

void EventPublisher::drain(const EventSource& source) {
  try {
    if (!run_control_.stopped()) source(*this);
  } catch (const std::exception& error) {
    note(error.what());
  }
  pending_.last = true;
  publish();
}

}  // namespace breakeven::gui
