
#include <format>
#include <random>

#include "core/analysis/outliers.hpp"
#include "core/analysis/points.hpp"
#include "core/analysis/style_crossovers.hpp"
#include "core/cluster/comm_runner.hpp"
#include "core/cluster/survey_assignment.hpp"
#include "core/cluster/survey_coordinator.hpp"
#include "core/io/plan_file.hpp"
#include "core/io/run_file.hpp"
#include "core/measure/engine.hpp"
#include "core/planning/comm_plan.hpp"
#include "core/planning/plan_expansion.hpp"
#include "core/report/cluster_format.hpp"
#include "tests/core/property.hpp"
#include "tests/support/error_message.hpp"
#include "tests/support/process.hpp"
#include "tests/support/synthetic_survey.hpp"

namespace breakeven::test {
namespace {

/// A round trip takes 4 ms once a cache has adopted its buffer, and at first 6 ms.
class SlowlyCachingJob final : public Communicator {
 public:
  const JobInfo& info() const override { return info_; }
  CommCommand broadcast_command(const CommCommand& order) override { return order; }
  CommResult execute_command(const CommCommand& order) override {
    if (std::exchange(size_, order.size) != order.size) done_ = 0;
    done_ += order.warm_ups;
    CommResult report;
    for (int i = 0; i < order.repeats; ++i)
      report.seconds += 4e-3 + 2e-3 * std::exp(-done_++ / 6.0);
    return report;
  }
  GpuInfo gpu() override { return {}; }
  void post(int /*to*/, std::string /*text*/) override {}
  std::optional<RankMessage> receive(Seconds /*patience*/) override { return std::nullopt; }

 private:
  JobInfo info_{.nodes = {0, 0}};
  std::int64_t size_ = 0;
  int done_ = 0;
};

TEST(CommSamples, WaitForTheCacheToAdoptEachLargeBuffer) {
  SlowlyCachingJob job;
  RunControl run_control;
  Watchdog watchdog(run_control, Seconds(30), [](const std::string&) { std::abort(); });
  breakeven::Run run({.plan = {.sizes = parse_sizes("4000000,4100000"), .passes = 0},
                      .series = {expand_series(CommBenchmark{})}});
  run_comm_coordinator(job, watchdog, run, run_control,
                       [&run](const Event& event) { run.add(event); });
  for (const int size : {4'000'000, 4'100'000})
    EXPECT_NEAR(compute_point(run, 0, size).seconds, 4e-3, 0.08e-3);
}

TEST(EpccInput, ReadsAlikeHoweverItWasSaved) {
  const Plan clean = parse_epcc_input("2\n64\n1.00\nfunnelledpingping\n0 -1\nalltoall\n");
  EXPECT_EQ(clean.sizes, (SizeSpec{2, 64}));
  EXPECT_THAT(chosen_benchmarks(clean),
              ElementsAre(CommBenchmark{CommPattern::pingping, CommStyle::funnelled, {0, -1}},
                          CommBenchmark{CommPattern::alltoall}));
  EXPECT_EQ(parse_plan(serialize_plan(clean)), clean);
  for (const char* saved : {"\xEF\xBB\xBF# title\r\n2 # "
                            "least\r\n\r\n64#most\r\n1\r\nFunnelledPingPing\r\n0\t-1\r\nALLTOALL",
                            "2 64 1e0 funnelledpingping 0 -1 alltoall",
                            "2 # a\r64\r1.\rfunnelledpingping 0 -1\ralltoall"})
    EXPECT_EQ(parse_epcc_input(saved), clean) << saved;
}

TEST(EpccInput, NamesTheLineAndTheCause) {
  const auto get_error_message = [](const char* text) {
    return get_input_error_message([text] { comm_series(parse_epcc_input(text), 1); });
  };
  EXPECT_EQ(get_error_message(""), "line 1: the least size is missing");
  EXPECT_EQ(get_error_message("8\n4\n1\nbarrier"), "line 2: the greatest size is below the least");
  EXPECT_THAT(get_error_message("1\n4\nbarrier"),
              HasSubstr("line 3: the target time must be a number"));
  EXPECT_EQ(get_error_message("1 4 1\n"), "line 1: a benchmark's name is missing");
  EXPECT_THAT(get_error_message("1 4 1\n\nbarier"),
              HasSubstr("line 3: unknown benchmark 'barier'"));
  EXPECT_EQ(get_error_message("1 4 1\nmultiplepingpong 0\nbarrier"),
            "line 3: multiplepingpong needs two ranks, and 'barrier' is not one");
  EXPECT_THAT(get_error_message("1 4 1 multiplepingpong 0 2"), HasSubstr("has only 2 ranks"));
  EXPECT_THAT(get_error_message("1 4 1 multiplepingpong 1 -1"), HasSubstr("two different ranks"));
}

TEST(CommPlan, IsRefusedByTheCommandForOneProcess) {
  const ProcessResult refused = shell("breakeven run --workload pingpong");
  EXPECT_EQ(refused.status, 2);
  EXPECT_THAT(refused.err, HasSubstr("mpirun -np 2 breakeven comm"));
}

TEST(CommPlan, IsSpelledAsACommandForMpirun) {
  EXPECT_EQ(command_line(parse_plan(R"({"workload": "pingping", "threads": 4, "sizes": "1..64",
                                        "set": {"ranks": 3, "pair": "-1,0"}})")),
            "mpirun -np 3 --map-by slot:PE=4 breakeven comm --pattern pingping --sizes 1..64 "
            "--threads 4 --pair=-1,0");
}

/// `multiple` has the greater latency and thrice the bandwidth, until all styles tie. The other two
/// are alike.
class SyntheticNetwork final : public BenchmarkTarget {
 public:
  /// Where `multiple` comes to be 3% faster.
  static constexpr double crossing = (1.03 * 5e-6 - 1e-6) / (3e-9 - 1.03e-9);

  std::unique_ptr<BenchmarkInstance> create_instance(const Series& series,
                                                     std::int64_t size) override {
    struct Link final : BenchmarkInstance {
      Link(SyntheticNetwork& owner, double time) : network(owner), seconds(time) {}
      PointVerification verify() override { return {VerificationStatus::passed}; }
      double sample() override {
        network.clock_ += std::max(seconds, 5e-4);
        return seconds * std::lognormal_distribution(0.0, 0.03)(network.random_);
      }
      SyntheticNetwork& network;
      double seconds;
    };
    const auto ints = static_cast<double>(size);
    return std::make_unique<Link>(
        *this, get_comm_benchmark(series).style == CommStyle::multiple && size <= 1 << 17
                   ? 5e-6 + 1e-9 * ints
                   : 1e-6 + 3e-9 * ints);
  }
  double now() override { return clock_; }
  void idle() override { clock_ += 0.01; }

 private:
  double clock_ = 0;
  std::mt19937 random_{1};
};

TEST(Overtaking, IsFoundBetweenTheDoublingSizesAndNotBetweenEquals) {
  Plan plan = comm_plan();
  plan.workloads = {"pingpong"};
  auto run = breakeven::Run({.plan = plan, .series = expand_series(plan, 4)});
  SyntheticNetwork network;
  RunControl run_control;
  run_engine(run, network, run_control, [&run](const Event& event) { run.add(event); });

  // Each of the other two leads `multiple` at first, and is overtaken by it.
  const std::vector<StyleCrossover> leads =
      find_style_crossovers(run, run.series_by_problem().front());
  ASSERT_EQ(leads.size(), 4);
  EXPECT_THAT(format_style_crossover(run.header(), leads[0]),
              HasSubstr("masteronly leads multiple from 16 B"));
  for (const StyleCrossover& lead : {leads[1], leads[3]}) {
    EXPECT_THAT(format_style_crossover(run.header(), lead), HasSubstr("multiple overtakes"));
    EXPECT_LE(lead.threshold.low, SyntheticNetwork::crossing);
    EXPECT_GE(lead.threshold.high, SyntheticNetwork::crossing);
    EXPECT_NEAR(static_cast<double>(lead.threshold.size) / SyntheticNetwork::crossing, 1, 0.1);
    EXPECT_EQ(lead.threshold.top, 1 << 17);
  }
}

std::vector<std::string> slow_members(const SyntheticCluster& cluster) {
  std::vector<std::string> names;
  for (const Outlier& outlier : list_outliers(group_peers(cluster.survey())))
    names.push_back(outlier.peer.member.name());
  return names;
}

TEST(Outliers, AreNotFoundAmongEquals) {
  int alarms = 0;
  for (std::uint64_t seed = 0; seed < 200; ++seed) {
    const SyntheticCluster cluster{.nodes = 2 + static_cast<int>(seed % 12),
                                   .noise = 0.01 + 0.04 * static_cast<double>(seed % 5),
                                   .seed = seed};
    alarms += slow_members(cluster).empty() ? 0 : 1;
  }
  EXPECT_LE(alarms, 2);
}

TEST(Outliers, AreTheNodeOrTheGpuThatWasSlowed) {
  check_property([] {
    SyntheticCluster cluster{.nodes = static_cast<int>(any_from(3, 12)),
                             .spikes = 0,
                             .seed = static_cast<std::uint64_t>(any_from(0, 1 << 30))};
    const auto rank = static_cast<int>(any_from(0, cluster.nodes - 1));
    const DeviceLocation slow{std::format("n{:04}", rank), rank,
                              any_from(0, 1) == 1 ? "0000:3b:00.0" : ""};
    cluster.slowdown = [&slow](const DeviceLocation& member, std::int64_t) {
      return member == slow ? 1.25 : 1;
    };
    RC_ASSERT(slow_members(cluster) == std::vector{slow.name()});
  });
}

TEST(Outliers, StandOutOfAThousandVariedNodesAndSurviveTheFile) {
  const SyntheticCluster cluster{
      .nodes = 1000,
      .variety = 0.015,
      .slowdown = [](const DeviceLocation& member, std::int64_t size) {
        if (member.rank == 17 && member.gpu.empty()) return 1.6;
        return member.rank == 803 && !member.gpu.empty() && size == 2048 ? 1.3 : 1;
      }};
  const std::vector<PeerGroup> peer_groups =
      group_peers(parse_run(serialize_run(cluster.survey())));
  EXPECT_EQ(format_survey_summary(peer_groups),
            "Slower than the rest beyond noise: 1 of 1000 ranks and 1 of 1000 cards");
  const std::vector<Outlier> outliers = list_outliers(peer_groups);
  ASSERT_EQ(outliers.size(), 2);
  EXPECT_EQ(outliers[0].peer.member.name(), "n0017 (rank 17)");
  EXPECT_EQ(outliers[1].peer.member.name(), "n0803 (rank 803), card 0000:3b:00.0");
  EXPECT_NEAR(outliers[1].peer.slowdown, 1.3, 0.1);
}

TEST(SurveyAssignments, GivesEachGpuOfEachNodeToOneRankThatSeesIt) {
  const std::vector<RankInventory> ranks{{"a", {"x", "y", "z"}}, {"a", {"x", "y", "z"}},
                                         {"b", {"y"}},           {"b", {"x"}},
                                         {"b", {"x"}},           {"c", {}}};
  std::vector<std::string> seen;
  for (const std::vector<SurveyAssignment>& assignments :
       assign_devices(survey_plan(), ranks, {0, 0, 2, 2, 2, 5})) {
    for (const SurveyAssignment& assignment : assignments) {
      seen.push_back(std::format("{} {} {} {}", assignment.member.rank, assignment.member.gpu,
                                 assignment.plan.device.value_or(-1), assignment.plan.gpu));
    }
  }
  EXPECT_THAT(seen, ElementsAre("0 x 0 true", "0 z 2 true", "1 y 1 true", "2 y 0 true",
                                "3 x 0 true", "4  -1 false", "5  -1 true"));
}

TEST(EpccInput, ARankOutsideTheJobIsRefusedWithItsLine) {
  EXPECT_THAT(
      get_input_error_message([] { parse_epcc_input("2\n32\n0.5\nfunnelledpingpong\n5 0\n", 2); }),
      HasSubstr("line 5: funnelledpingpong names rank 5"));
}

}  // namespace
}  // namespace breakeven::test
