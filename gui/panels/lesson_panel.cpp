#include "gui/panels/lesson_panel.hpp"

#include <QBoxLayout>
#include <QButtonGroup>
#include <QPushButton>
#include <QScrollArea>
#include <QScrollBar>
#include <QShortcut>

#include "core/model/error.hpp"
#include "core/util/limits.hpp"
#include "gui/charts/text_rendering.hpp"
#include "gui/lessons/lesson_validation.hpp"
#include "gui/panels/results_panel.hpp"
#include "gui/runs/run_controller.hpp"

namespace breakeven::gui {
namespace {

/// A button sized by an inner label, since QPushButton's own text cannot wrap.
class ChoiceButton : public QPushButton {
 public:
  ChoiceButton(int number, const QString& text) {
    setObjectName("choice");
    setAccessibleName(text);
    setCheckable(true);
    setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Preferred);
    QLabel* key = plainLabel("choiceKey", QString::number(number));
    key->setWordWrap(false);
    key->setMinimumWidth(0);
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(10, 7, 10, 7);
    row->setSpacing(10);
    row->addWidget(key);
    row->addWidget(plainLabel("choiceText", text), 1);
  }

  QSize minimumSizeHint() const override { return layout()->minimumSize(); }
  QSize sizeHint() const override { return layout()->sizeHint(); }
};

}  // namespace

LessonPanel::LessonPanel(RunController& bench, ResultsPanel& stage)
    : controller_(bench),
      resultsPanel_(stage),
      choices_(new QButtonGroup(this)),
      choiceRows_(new QVBoxLayout),
      back_(newButton("Back", "The previous step (Page Up)")),
      next_(newButton("Next", "Go on (Page Down)")) {
  auto* content = new QWidget;
  auto* words = new QVBoxLayout(content);
  words->setContentsMargins(16, 16, 16, 8);
  words->setSpacing(9);
  for (QLabel* label : {title_, progress_, text_, question_}) words->addWidget(label);
  choiceRows_->setSpacing(5);
  words->addLayout(choiceRows_);
  words->addWidget(verdict_);
  words->addWidget(explanation_);
  words->addStretch();
  QScrollArea* scroll = scrolling(content);
  // On a short screen, scroll down to make the explanation visible.
  connect(scroll->verticalScrollBar(), &QScrollBar::rangeChanged, this,
          [this, scroll](int, int maximum) {
            scroll->verticalScrollBar()->setValue(phase_ == Phase::answered ? maximum : 0);
          });

  stack(this, scroll, newFooter());
  setFocusPolicy(Qt::ClickFocus);
  addKeys();

  connect(choices_, &QButtonGroup::idClicked, this, [this] { next_->setEnabled(true); });
  connect(&controller_, &RunController::finished, this, &LessonPanel::showVerdict);
  connect(&controller_.runList(), &RunList::runsChanged, this, [this] {
    if (phase_ == Phase::playing) prompt({}, false);
  });
  // Debounce, since editors save a file in several operations.
  afterEdit_.setSingleShot(true);
  afterEdit_.setInterval(200);
  connect(&watcher_, &QFileSystemWatcher::fileChanged, &afterEdit_, qOverload<>(&QTimer::start));
  connect(&afterEdit_, &QTimer::timeout, this, &LessonPanel::noticeEdit);
}

QWidget* LessonPanel::newFooter() {
  QPushButton* close = newButton("Leave", "Leave the lesson and go back to the plan");
  next_->setObjectName("primary");
  connect(close, &QPushButton::clicked, this, &LessonPanel::leave);
  connect(back_, &QPushButton::clicked, this, [this] { showStep(index_ - 1); });
  connect(next_, &QPushButton::clicked, this, &LessonPanel::advance);
  auto* footer = new QFrame;
  footer->setObjectName("footer");
  auto* buttons = new QHBoxLayout(footer);
  buttons->setContentsMargins(16, 14, 16, 14);
  buttons->addWidget(close);
  buttons->addWidget(back_);
  buttons->addWidget(next_, 1);
  return footer;
}

// The shortcuts work regardless of keyboard focus while the panel is visible.
void LessonPanel::addKeys() {
  const auto bind = [this](int key, const Callback& action) {
    auto* shortcut = new QShortcut(QKeySequence(key), this);
    shortcut->setAutoRepeat(false);
    connect(shortcut, &QShortcut::activated, this, action);
  };
  // A presentation remote sends only these two keys, so Page Down does not require a choice.
  bind(Qt::Key_PageUp, [this] { back_->click(); });
  bind(Qt::Key_PageDown, [this] { phase_ == Phase::asking ? advance() : next_->click(); });
  for (int index = 0; index < 9; ++index) {
    bind(Qt::Key_1 + index, [this, index] {
      if (QAbstractButton* choice = choices_->button(index)) choice->click();
    });
  }
}

void LessonPanel::begin(Lesson lesson) {
  const std::size_t index = inProgress() && lesson.path == lesson_.path ? index_ : 0;
  if (watcher_.files().contains(lesson_.path)) watcher_.removePath(lesson_.path);
  lesson_ = std::move(lesson);
  if (!isBundled(lesson_.path)) watcher_.addPath(lesson_.path);
  title_->setText(lesson_.title);
  showStep(std::min(index, lesson_.steps.size() - 1));
  controller_.runInBackground([&bench = controller_, lesson = lesson_]() -> Callback {
    return [&bench, faults = validateLesson(lesson, bench.recordings())] {
      if (!faults.isEmpty()) emit bench.errorOccurred(faults.join(u'\n'));
    };
  });
}

void LessonPanel::noticeEdit() {
  if (!inProgress()) return;
  // QFileSystemWatcher stops watching a file that was replaced.
  if (!watcher_.files().contains(lesson_.path)) watcher_.addPath(lesson_.path);
  try {
    std::string text = readText(lesson_.path, limits::plan_bytes);
    if (std::exchange(lesson_.source, text) != text) emit edited(QString(lesson_.path));
  } catch (const InputError& error) {
    emit controller_.errorOccurred(qt(error.what()));
  }
}

void LessonPanel::leave() {
  if (std::exchange(phase_, Phase::away) == Phase::away) return;
  resultsPanel_.setPrompt({});
  emit left();
}

void LessonPanel::showStep(std::size_t index) {
  index_ = index;
  phase_ = Phase::asking;
  progress_->setText(QString("Step %1 of %2").arg(index + 1).arg(lesson_.steps.size()));
  text_->setText(step().text);
  question_->setText(step().question);
  // Focus the panel, since a focused choice would look selected.
  setFocus();
  qDeleteAll(choices_->buttons());
  for (const QString& choice : step().choices) addChoice(choice);
  verdict_->hide();
  explanation_->hide();
  back_->setEnabled(index > 0);
  relabel(next_, "Show me");
  next_->setEnabled(step().choices.isEmpty());

  prompt("Make your prediction, then see what was measured.", true);
  resultsPanel_.keepPreviousRun(false);
  resultsPanel_.setUnits(inPlaceOfAll(step().unit));
  resultsPanel_.setSize(0);
  resultsPanel_.setView(*step().view);
  resultsPanel_.changeViewport([](Viewport& viewport) { viewport = {}; });
  emit stepShown(step().plan);
}

void LessonPanel::prompt(const QString& remark, bool isChartHidden) {
  resultsPanel_.setPrompt(LessonPrompt{step().question.toStdString(), remark.toStdString(),
                                       isChartHidden, sizesOf(step())});
}

void LessonPanel::addChoice(const QString& text) {
  const auto index = static_cast<int>(choices_->buttons().size());
  auto* button = new ChoiceButton(index + 1, text);
  choices_->addButton(button, index);
  choiceRows_->addWidget(button);
  setTabOrder(index == 0 ? static_cast<QWidget*>(this) : choices_->button(index - 1), button);
}

void LessonPanel::advance() {
  if (phase_ == Phase::answered) {
    return index_ + 1 < lesson_.steps.size() ? showStep(index_ + 1) : leave();
  }
  phase_ = Phase::playing;
  setFocus();
  next_->setEnabled(false);
  for (QAbstractButton* button : choices_->buttons()) button->setEnabled(false);
  resultsPanel_.setView(*step().view);
  controller_.playExcerpt(lesson_.recording, step().plan, "Lesson");
}

void LessonPanel::showVerdict(const RunSnapshotPtr& run) {
  if (phase_ != Phase::playing) return;
  next_->setEnabled(true);
  next_->setFocus();
  if (run && !run->complete()) return;  // The replay was stopped, and can be restarted.
  phase_ = Phase::answered;
  relabel(next_, index_ + 1 < lesson_.steps.size() ? "Next" : "Finish");
  if (!run) return;  // MainWindow has already displayed the error.
  if (!step().choices.isEmpty()) {
    const bool right = choices_->checkedId() == step().answer;
    verdict_->setText(right ? "Right." : "Not quite.");
    verdict_->setVisible(choices_->checkedId() >= 0);
    setStyleFlag(verdict_, "right", right);
    setStyleFlag(choices_->button(step().answer), "right", true);
    prompt("The answer: " + step().choices[step().answer], false);
  }
  try {
    explanation_->setText(explain(step(), *run));
  } catch (const InputError& error) {
    explanation_->setText("This step is faulty: " + qt(error.what()));
  }

  explanation_->show();
}

}  // namespace breakeven::gui
