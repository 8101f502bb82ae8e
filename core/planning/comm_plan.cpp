#include "core/planning/comm_plan.hpp"

#include <algorithm>
#include <charconv>
#include <deque>
#include <format>
#include <sstream>
#include <utility>

#include "core/model/error.hpp"
#include "core/util/limits.hpp"
#include "core/util/strings.hpp"

namespace breakeven {
namespace {

constexpr std::int64_t max_ranks = 1'000'000;
constexpr std::size_t max_benchmarks = 1000;

/// Splits an input file into whitespace-separated tokens and drops its comments.
class EpccTokenizer {
 public:
  explicit EpccTokenizer(std::string_view text) {
    if (constexpr std::string_view bom = "\xEF\xBB\xBF"; text.starts_with(bom))
      text.remove_prefix(bom.size());
    const char line_end = text.find('\n') == std::string_view::npos ? '\r' : '\n';
    for (int number = 1; const std::string& line : split(text, line_end)) {
      std::istringstream rest(line.substr(0, line.find('#')));
      for (std::string word; rest >> word;) words_.emplace_back(word, number);
      ++number;
    }
  }

  bool empty() const { return words_.empty(); }
  /// The line number of the token last returned by `take`.
  int line() const { return line_; }

  std::string take(std::string_view what) {
    if (empty()) throw InputError(std::format("{} is missing", what));
    std::string word = std::move(words_.front().first);
    line_ = words_.front().second;
    words_.pop_front();
    return word;
  }

 private:
  std::deque<std::pair<std::string, int>> words_;
  int line_ = 1;
};

int parse_rank(std::string_view text, std::string_view where) {
  const std::string digits = trim_and_lowercase(text);
  const char* end = digits.data() + digits.size();
  int rank = 0;
  if (const auto read = std::from_chars(digits.data(), end, rank);
      read.ptr != end || read.ec != std::errc{}) {
    throw InputError(std::format("{} needs two ranks, and '{:.80}' is not one", where, text));
  }
  return rank;
}

CommBenchmark benchmark_named(const std::string& word) {
  std::vector<CommBenchmark> all;
  std::vector<std::string> names;
  for (const Term<CommStyle>& style : terms<CommStyle>()) {
    for (const Term<CommPattern>& pattern : terms<CommPattern>()) {
      if (has_style(pattern.value, style.value))
        names.push_back(all.emplace_back(CommBenchmark{pattern.value, style.value}).name());
    }
  }
  return all[choose("benchmark", word, {names.begin(), names.end()})];
}

void resolve_pair(CommBenchmark& benchmark) {
  for (int& rank : benchmark.pair) {
    if (rank >= benchmark.ranks || rank < -benchmark.ranks) {
      throw InputError(std::format("{} names rank {}, and the job has only {} ranks",
                                   benchmark.name(), rank, benchmark.ranks));
    }
    if (rank < 0) rank += benchmark.ranks;
  }
  if (benchmark.pair[0] == benchmark.pair[1]) {
    throw InputError(std::format("{} needs two different ranks, and both are rank {}",
                                 benchmark.name(), benchmark.pair[0]));
  }
}

std::vector<CommBenchmark> read_benchmarks(EpccTokenizer& words,
                                           std::optional<int> rank_count = {}) {
  std::vector<CommBenchmark> all;
  do {
    if (all.size() == max_benchmarks)
      throw InputError(std::format("a list holds at most {} benchmarks", max_benchmarks));
    CommBenchmark& benchmark = all.emplace_back(benchmark_named(words.take("a benchmark's name")));
    if (!takes_pair(benchmark.pattern)) continue;
    for (int& rank : benchmark.pair)
      rank = parse_rank(words.take("a rank after " + benchmark.name()), benchmark.name());
    if (rank_count > 1) {
      CommBenchmark resolved = benchmark;
      resolved.ranks = *rank_count;
      resolve_pair(resolved);
    }
  } while (!words.empty());
  return all;
}

Plan read_input(EpccTokenizer& words, std::optional<int> rank_count) {
  Plan plan = comm_plan();
  for (const auto& [what, size] :
       {std::pair{"the least size", &plan.sizes.low}, {"the greatest size", &plan.sizes.high}}) {
    *size = parse_count(what, words.take(what), limits::dimension);
  }
  if (plan.sizes.low > plan.sizes.high) throw InputError("the greatest size is below the least");
  if (parse_number("the target time", words.take("the target time")) <= 0)
    throw InputError("the target time must be more than 0 seconds");

  plan.workloads.clear();
  std::vector<std::string> list;
  for (const CommBenchmark& benchmark : read_benchmarks(words, rank_count)) {
    if (!std::ranges::contains(plan.workloads, get_name(benchmark.pattern)))
      plan.workloads.emplace_back(get_name(benchmark.pattern));
    list.push_back(benchmark.name());
    if (takes_pair(benchmark.pattern))
      list.back() += std::format(" {} {}", benchmark.pair[0], benchmark.pair[1]);
  }
  plan.options["benchmarks"] = join(list, " ");
  return plan;
}

std::string option_or(const Plan& plan, std::string_view name, std::string_view defaults) {
  const auto found = plan.options.find(name);
  return found == plan.options.end() ? std::string(defaults) : found->second;
}

}  // namespace

Plan comm_plan() {
  Plan plan{.workloads = {}, .sizes = {1, 4'194'304}, .reuse = {1}, .gpu = false};
  for (const Term<CommPattern>& term : terms<CommPattern>()) plan.workloads.emplace_back(term.name);
  return plan;
}

Plan parse_epcc_input(std::string_view text, std::optional<int> rank_count) {
  EpccTokenizer words(text);
  try {
    return read_input(words, rank_count);
  } catch (const InputError& error) {
    throw InputError(std::format("line {}: {}", words.line(), error.what()));
  }
}

std::vector<CommBenchmark> chosen_benchmarks(const Plan& plan) {
  for (const auto& [name, value] : plan.options)
    choose("option", name, {"ranks", "payload", "style", "pair", "benchmarks"});
  if (plan.options.contains("benchmarks")) {
    EpccTokenizer words(plan.options.at("benchmarks"));
    return read_benchmarks(words);
  }
  const std::vector<std::string> pair = split(option_or(plan, "pair", "0,1"), ',');
  if (pair.size() != 2) throw InputError("the pair is two ranks, such as 0,1 or 0,-1");
  const std::string styles = option_or(plan, "style", "masteronly,funnelled,multiple");
  std::vector<CommBenchmark> all;
  for (const std::string& name : plan.workloads) {
    CommBenchmark benchmark{parse_term<CommPattern>("pattern", name)};
    if (takes_pair(benchmark.pattern))
      benchmark.pair = {parse_rank(pair[0], "the pair"), parse_rank(pair[1], "the pair")};
    for (const std::string& style : split(styles, ',')) {
      benchmark.style = parse_term<CommStyle>("style", style);
      if (has_style(benchmark.pattern, benchmark.style) && !std::ranges::contains(all, benchmark))
        all.push_back(benchmark);
    }
    if (std::ranges::none_of(
            all, [&](const CommBenchmark& one) { return one.pattern == benchmark.pattern; })) {
      throw InputError(std::format("{} does not come in the style {:.80}", name, styles));
    }
  }
  return all;
}

int get_rank_count(const Plan& plan) {
  return static_cast<int>(parse_count("ranks", option_or(plan, "ranks", "2"), max_ranks));
}

std::vector<Series> comm_series(const Plan& plan, int default_threads) {
  const std::vector<CommBenchmark> chosen = chosen_benchmarks(plan);
  const int ranks = get_rank_count(plan);
  if (ranks < 2) {
    throw InputError(
        "communication needs at least 2 ranks, and this job has 1; start it as "
        "`mpirun -np 2 breakeven comm`, or with srun");
  }
  if (std::cmp_greater(chosen.size() * plan.threads.size(), limits::series))
    throw InputError(std::format("the plan has more than {} series; split it", limits::series));
  const bool touches =
      choose("payload", option_or(plan, "payload", "touched"), {"touched", "untouched"}) == 0;
  std::vector<CommBenchmark> seen;
  std::vector<Series> all;
  for (const int threads : plan.threads.empty() ? std::vector{default_threads} : plan.threads) {
    for (CommBenchmark benchmark : chosen) {
      benchmark.ranks = ranks;
      benchmark.threads = threads;
      benchmark.touches = touches;
      resolve_pair(benchmark);
      if (!std::ranges::contains(seen, benchmark))
        all.push_back(expand_series(seen.emplace_back(benchmark)));
    }
  }
  return all;
}

std::vector<Problem> comm_problems(const Plan& plan) {
  std::vector<Problem> problems;
  for (const Series& series : comm_series(plan, 1)) {
    if (!std::ranges::contains(problems, series.problem)) problems.push_back(series.problem);
  }
  return problems;
}

SizeSpec make_doubling_sizes(SizeSpec sizes) {
  if (!sizes.searched()) return sizes;
  for (std::int64_t size = sizes.low; size <= sizes.high; size *= 2) sizes.list.push_back(size);
  return sizes;
}

}  // namespace breakeven
