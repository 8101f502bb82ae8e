#include "gui/panels/comm_form.hpp"

#include <QFormLayout>
#include <QLineEdit>

#include "core/model/error.hpp"
#include "core/planning/comm_plan.hpp"
#include "core/planning/plan_expansion.hpp"
#include "core/util/limits.hpp"
#include "core/util/strings.hpp"
#include "gui/charts/text_rendering.hpp"
#include "gui/widgets/integer_list_edit.hpp"
#include "gui/widgets/toggle_button_group.hpp"
#include "gui/widgets/widget_factory.hpp"

namespace breakeven::gui {
namespace {

template <class Enum>
ToggleButtonGroup* chipsOfTerms() {
  std::vector<ToggleButtonGroup::Choice> choices;
  for (const Term<Enum>& term : terms<Enum>()) choices.push_back({term.name, term.description});
  return new ToggleButtonGroup(choices);
}

}  // namespace

CommForm::CommForm()
    : ranks_(new IntegerListEdit("Ranks", "")),
      threads_(new IntegerListEdit("Threads of each rank", "")),
      patterns_(chipsOfTerms<CommPattern>()),
      styles_(chipsOfTerms<CommStyle>()),
      switches_(new ToggleButtonGroup(std::vector{
          ToggleButtonGroup::Choice{"untouched", "Time MPI alone, without filling and reading"}})),
      sizes_(new QLineEdit),
      pair_(new QLineEdit) {
  QFormLayout* form = newForm(this);
  addRow(form, "Ranks", "How many MPI processes are started", ranks_);
  addRow(form, "Threads", "The OpenMP threads of each rank. A list measures each.", threads_);
  addRow(form, "Pattern", "Who talks to whom", patterns_);
  addRow(form, "Style", "Which threads call MPI, and where the buffers lie", styles_);
  addRow(form, "Ints", "For each thread: a range in which sizes double, or a list", sizes_);
  addRow(form, "Pair", "The ranks of pingpong and pingping. Negative ones count from the end.",
         pair_);
  addRow(form, "Payload", "What the threads do with the messages", switches_);
  ranks_->setStops({2, 3, 4, 6, 8, 12, 16});
  threads_->setStops({1, 2, 3, 4, 6, 8, 12, 16});
  for (IntegerListEdit* field : {ranks_, threads_}) {
    connect(field, &IntegerListEdit::moved, this, &CommForm::moved);
    connect(field, &IntegerListEdit::typed, this, &CommForm::typed);
  }
  for (ToggleButtonGroup* chips : {patterns_, styles_, switches_})
    connect(chips, &ToggleButtonGroup::moved, this, &CommForm::moved);
  for (QLineEdit* edit : {sizes_, pair_})
    connect(edit, &QLineEdit::textEdited, this, &CommForm::typed);
  Plan defaults = comm_plan();
  defaults.workloads = {"pingpong"};
  defaults.threads = {2};
  setPlan(defaults);
}

void CommForm::setPlan(const Plan& plan) {
  shown_ = plan;
  std::vector<std::string> styles;
  std::array pair = CommBenchmark{}.pair;
  for (const CommBenchmark& benchmark : chosen_benchmarks(plan)) {
    styles.emplace_back(get_name(benchmark.style));
    if (takes_pair(benchmark.pattern)) pair = benchmark.pair;
  }
  ranks_->setText(QString::number(get_rank_count(plan)));
  threads_->setText(plan.threads.empty() ? "1" : qt(join(plan.threads, ",")));
  patterns_->setChosen(plan.workloads);
  styles_->setChosen(styles);
  sizes_->setText(qt(to_text(plan.sizes)));
  pair_->setText(QString("%1,%2").arg(pair[0]).arg(pair[1]));
  const auto payload = plan.options.find("payload");
  switches_->setChosen({payload == plan.options.end() ? "" : trim_and_lowercase(payload->second)});
}

Plan CommForm::plan() {
  Plan plan = shown_;
  plan.workloads = patterns_->chosen();
  if (plan.workloads.empty()) throw InputError("choose at least one pattern");
  if (styles_->chosen().empty()) throw InputError("choose at least one style");
  plan.options = {{"ranks", trim_and_lowercase(ranks_->text().toStdString())},
                  {"style", join(styles_->chosen(), ",")}};
  if (!switches_->chosen().empty()) plan.options["payload"] = "untouched";
  if (pair_->text().trimmed() != "0,1") plan.options["pair"] = pair_->text().toStdString();
  readField(ranks_, [&] {
    if (get_rank_count(plan) < 2) throw InputError("communication needs at least 2 ranks");
  });
  readField(threads_, [&] {
    plan.threads.clear();
    for (const std::string& count : split(threads_->text().toStdString(), ','))
      plan.threads.push_back(static_cast<int>(parse_count("threads", count, limits::threads)));
  });
  readField(sizes_, [&] { plan.sizes = parse_sizes(sizes_->text().toStdString()); });
  expand_problems(plan);
  return plan;
}

}  // namespace breakeven::gui
