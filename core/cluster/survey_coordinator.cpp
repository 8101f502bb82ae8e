#include "core/cluster/survey_coordinator.hpp"

#include <format>
#include <map>
#include <numeric>

#include "core/cluster/survey_assignment.hpp"
#include "core/cluster/survey_worker.hpp"
#include "core/io/run_file.hpp"
#include "core/measure/sampler.hpp"
#include "core/planning/plan_expansion.hpp"

namespace breakeven {
namespace {

void send_to_workers(Communicator& job, const char* ask) {
  for (int rank = 1; rank < job.info().ranks(); ++rank) job.post(rank, dump_json({{"ask", ask}}));
}

class SurveyCoordinator {
 public:
  SurveyCoordinator(Communicator& job, SurveyWorker& own, RunControl& run_control,
                    Watchdog& watchdog)
      : job_(job),
        own_(own),
        run_control_(run_control),
        watchdog_(watchdog),
        inventories_(job.info().ranks()) {}

  Run prepare(const Plan& plan) {
    std::vector<int> all(inventories_.size());
    std::ranges::iota(all, 0);
    const auto greet = [this](int rank, const Json& letter) {
      inventories_[rank] = {letter["node"], letter["cards"]};
    };
    ask(all, [](int) { return Json{{"ask", "cards"}}; }, greet);
    assignments_ = assign_devices(plan, inventories_, job_.info().nodes);

    const auto plans_of = [this](int rank) {
      Json plans = Json::array();
      for (const SurveyAssignment& assignment : assignments_[rank])
        plans.push_back(assignment.plan);
      return Json{{"ask", "prepare"}, {"plans", plans}};
    };
    bool any_ready = false;
    ask(all, plans_of, [&](int rank, const Json& letter) {
      SurveyAssignment& assignment = assignments_[rank][letter["seat"].get<std::size_t>()];
      if (letter.contains("failure")) return note_failure(assignment, letter["failure"]);
      assignment.header = parse_header(letter["header"].get<std::string>());
      any_ready = true;
    });
    if (!any_ready) throw MeasurementError(failures_.front());
    Run run = survey_of(plan, assignments_);
    for (const std::string& failure : failures_) run.add(RunNote{failure});
    return run;
  }

  void measure(int rounds, const EventSink& sink) {
    // `turns[N]` holds the N-th rank of each node; those ranks measure concurrently.
    std::vector<std::vector<int>> turns;
    std::map<int, std::size_t> seen;
    for (int rank = 0; rank < job_.info().ranks(); ++rank) {
      const std::size_t turn = seen[job_.info().nodes[rank]]++;
      turns.resize(std::max(turns.size(), turn + 1));
      turns[turn].push_back(rank);
    }
    const double total = rounds * static_cast<double>(turns.size());
    const double start = now();
    double done = 0;
    for (int round = 0; round < rounds; ++round) {
      for (const std::vector<int>& turn : turns) {
        ask(
            turn, [](int) { return Json{{"ask", "measure"}}; },
            [&](int rank, const Json& letter) { pass_on(rank, round, letter, sink); });
        ++done;
        sink(Progress{done / total, (now() - start) * (total / done - 1), "Surveying"});
      }
    }
  }

  RunEnd ending() const {
    if (failures_.empty()) return {Outcome::complete, now()};
    return {Outcome::failed, now(), failures_.front()};
  }

  /// Seconds since construction, rounded to milliseconds.
  double now() const {
    return std::round(Seconds(std::chrono::steady_clock::now() - start_).count() * 1e3) / 1e3;
  }

 private:
  using Take = std::function<void(int rank, const Json& letter)>;

  /// Rank 0 receives no messages while it measures, since that would inflate its timings.
  void ask(const std::vector<int>& ranks, const std::function<Json(int)>& ask_of,
           const Take& take) {
    std::map<int, double> last_heard;
    for (const int rank : ranks) {
      if (rank != 0) job_.post(rank, dump_json(ask_of(rank)));
    }
    if (ranks.front() == 0) {
      own_.answer(ask_of(0), job_.info(), [&](const Json& letter) {
        if (!letter.contains("done")) take(0, letter);
        send_heartbeat();
      });
    }
    for (const int rank : ranks) {
      if (rank != 0) last_heard[rank] = now();
    }
    while (!last_heard.empty()) {
      const std::optional<RankMessage> letter = job_.receive(Seconds(0.05));
      send_heartbeat();
      if (!letter) {
        if (run_control_.stopped()) throw StopRequested{};
        give_up_on_silence(last_heard);
      } else if (const Json json = parse_json(letter->text); json.contains("done")) {
        last_heard.erase(letter->from);
      } else {
        last_heard[letter->from] = now();
        take(letter->from, json);
      }
    }
    if (run_control_.stopped()) throw StopRequested{};
  }

  void send_heartbeat() {
    if (now() < last_heartbeat_ + watchdog_.timeout().count() / 4) return;
    last_heartbeat_ = now();
    send_to_workers(job_, "wait");
  }

  void give_up_on_silence(const std::map<int, double>& last_heard) const {
    const double timeout = watchdog_.timeout().count();
    for (const auto& [rank, moment] : last_heard) {
      if (now() < moment + timeout) continue;
      const std::string& node = inventories_[rank].node;
      watchdog_.abort_job(std::format("{} gave no answer for {:g} s: it has died or hangs",
                                      DeviceLocation{node.empty() ? "a node" : node, rank}.name(),
                                      timeout));
    }
  }

  void note_failure(const SurveyAssignment& assignment, const std::string& reason) {
    failures_.push_back(std::format("{} cannot be measured: {}", assignment.member.name(), reason));
  }

  void pass_on(int rank, int round, const Json& letter, const EventSink& sink) {
    const SurveyAssignment& assignment = assignments_[rank][letter["seat"].get<std::size_t>()];
    Event event = parse_event(letter["event"].get<std::string>());
    if (auto* measurement = std::get_if<Measurement>(&event)) {
      for (SeriesSamples& reading : measurement->readings)
        reading.series += assignment.first_series;
      measurement->pass = round;
      measurement->at = now();
      sink(event);
    } else if (auto* skip = std::get_if<SkippedPoint>(&event)) {
      skip->series += assignment.first_series;
      sink(event);
    } else if (const auto* end = std::get_if<RunEnd>(&event)) {
      if (end->outcome == Outcome::interrupted) run_control_.stop();
      if (end->outcome != Outcome::failed) return;
      note_failure(assignment, end->reason);
      sink(RunNote{failures_.back()});
    }
  }

  Communicator& job_;
  SurveyWorker& own_;
  RunControl& run_control_;
  Watchdog& watchdog_;
  const std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  double last_heartbeat_ = 0;
  std::vector<RankInventory> inventories_;
  std::vector<std::vector<SurveyAssignment>> assignments_;
  std::vector<std::string> failures_;
};

}  // namespace

Plan survey_plan() { return {.sizes = survey_sizes({}), .passes = 5}; }

SizeSpec survey_sizes(const Plan& plan) {
  const std::int64_t top = default_max_size(plan);
  return {.low = top / 4, .high = top, .list = {top / 4, top / 2, top}};
}

void run_survey_coordinator(Communicator& job, SurveyWorker& own, const Plan& plan,
                            RunControl& run_control, Watchdog& watchdog,
                            const std::function<void(Run)>& begin, const EventSink& sink) {
  constexpr const char* ended = "the job was ended: a rank has died, or the job was cancelled";
  SurveyCoordinator leader(job, own, run_control, watchdog);
  try {
    begin(leader.prepare(plan));
  } catch (const StopRequested&) {
    throw MeasurementError(ended);
  }
  try {
    leader.measure(plan.passes, sink);
    sink(leader.ending());
  } catch (const StopRequested&) {
    sink(RunEnd{Outcome::interrupted, leader.now(), ended});
  }
}

void shut_down_survey_workers(Communicator& job) { send_to_workers(job, "leave"); }

}  // namespace breakeven
