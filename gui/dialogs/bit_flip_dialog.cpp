#include "gui/dialogs/bit_flip_dialog.hpp"

#include <QButtonGroup>
#include <QCheckBox>
#include <QComboBox>
#include <QFormLayout>
#include <QPushButton>
#include <QSlider>

#include "core/model/error.hpp"
#include "core/workloads/potrf/host_backend.hpp"
#include "core/workloads/potrf/potrf.hpp"
#include "gui/charts/text_rendering.hpp"
#include "gui/runs/run_controller.hpp"
#include "gui/widgets/widget_factory.hpp"

namespace breakeven::gui {
namespace {

struct BitFlipPreset {
  const char* name;
  const char* advice;
  potrf::Fault fault;
};

constexpr auto flipExamples = std::to_array<BitFlipPreset>({
    {"Bad arithmetic",
     "One result of an update comes out wrong, and later steps build on it. Who can stop it from "
     "spreading?",
     {2, potrf::FaultPhase::update, 17, 9, 51}},
    {"Bad memory",
     "A finished block decays after its last use. Is it enough to check each result as it is "
     "written?",
     {6, potrf::FaultPhase::stored, 18, 5, 51}},
    {"Bad timing",
     "An input flips just after its check, and spoils a result and that result's checksums alike. "
     "Who still notices?",
     {3, potrf::FaultPhase::before_update, 13, 6, 51}},
    {"Last bit",
     "The lowest bit is no more than a rounding error. Should anything happen? Then raise the bit "
     "until it does.",
     {2, potrf::FaultPhase::update, 17, 9, 0}},
});

/// In the order of `potrf::protections`.
constexpr std::array variantHabits{"Checks nothing.", "Checks once, at the end.",
                                   "Checks each result as it is written.",
                                   "Also checks inputs, and all at the end."};

QSlider* newFlipSlider(const QString& name, int maximum) {
  auto* slider = new QSlider(Qt::Horizontal);
  slider->setAccessibleName(name);
  slider->setMaximum(maximum);
  slider->setStyleSheet("QSlider { min-height: 28px; }");
  slider->setPageStep(1 + maximum / 16);
  return slider;
}

QString wordsFor(const potrf::Fault& fault) {
  const char* part = fault.bit < 52 ? "mantissa" : fault.bit < 63 ? "exponent" : "sign";
  return QString("Bit %1 (%2) of %3row %4, column %5, %6")
      .arg(fault.bit)
      .arg(part, fault.in_checksum ? "a checksum over " : "")
      .arg(fault.row + 1)
      .arg(fault.column + 1)
      .arg(fault.step == flipGrid.count() ? "after the last step"
                                          : QString("in step %1").arg(fault.step + 1));
}

}  // namespace

BitFlipDialog::BitFlipDialog(RunController& bench, const Theme& theme, QWidget* parent)
    : QDialog(parent), controller_(bench), theme_(theme) {
  setWindowTitle("Flip a bit");
  setAttribute(Qt::WA_DeleteOnClose);
  auto* halves = new QHBoxLayout;
  halves->setSpacing(32);
  halves->addLayout(makeControls(), 5);
  halves->addLayout(makePanes(), 7);
  auto* column = new QVBoxLayout(this);
  column->setContentsMargins(22, 18, 22, 18);
  column->setSpacing(10);
  column->addWidget(plainLabel("headline", "Can a factorisation survive a flipped bit?"));
  column->addWidget(plainLabel(
      "field",
      "Cholesky finishes one column of blocks in each step. Every column of a block carries two "
      "checksums: its sum, and its sum weighted by row. An error shifts both, and the ratio of the "
      "shifts is its row. This is the real algorithm, on a matrix of order 32."));
  column->addSpacing(6);
  column->addLayout(halves, 1);

  playback_.setInterval(280);
  connect(&playback_, &QTimer::timeout, this, [this] {
    moment_->setValue(moment_->value() + 1);
    if (moment_->value() == moment_->maximum()) playback_.stop();
  });
  advice_->setText(flipExamples.front().advice);
  choose(flipExamples.front().fault);
  resizeWithinScreen(*this, {1080, 780});
}

QLayout* BitFlipDialog::makeControls() {
  auto* examples = new QHBoxLayout;
  examples->setSpacing(6);
  auto* group = new QButtonGroup(this);
  for (const BitFlipPreset& example : flipExamples) {
    QPushButton* button = newChip(example.name, example.advice);
    group->addButton(button);
    button->setAutoDefault(false);
    connect(button, &QPushButton::clicked, this, [this, &example] {
      advice_->setText(example.advice);
      choose(example.fault);
    });
    examples->addWidget(button);
  }
  group->buttons().front()->setChecked(true);
  const auto change = [this, group](auto alter) {
    // An exclusive QButtonGroup does not allow unchecking all of its buttons.
    group->setExclusive(false);
    for (QAbstractButton* button : group->buttons()) button->setChecked(false);
    group->setExclusive(true);
    potrf::Fault requested = fault_;
    alter(requested);
    advice_->setText("Click any bright element, and choose the moment and the bit.");
    choose(requested);
  };
  picture_ = new BlockMatrixWidget(theme_, [change](potrf::Index row, potrf::Index column) {
    change(
        [=](potrf::Fault& fault) { std::tie(fault.row, fault.column) = std::pair(row, column); });
  });
  describe(picture_, "Matrix", "Click the element to strike, or move with the arrow keys");

  auto* fields = new QWidget;
  QFormLayout* form = newForm(fields);
  form->setVerticalSpacing(4);
  phase_ = newCombo("Moment", "When within the step the bit flips");
  phase_->addItems({"In storage, before the step", "In the update's input, after its check",
                    "In the update's arithmetic", "In the updated column, after its check",
                    "In factoring the diagonal block", "In solving the blocks below"});
  step_ = newFlipSlider("Step", static_cast<int>(flipGrid.count()));
  bit_ = newFlipSlider("Bit", 63);
  inChecksum_ = new QCheckBox("Strike its checksum instead");
  inChecksum_->setAccessibleName(inChecksum_->text());
  addRow(form, "Moment", "When within the step the bit flips", phase_);
  addRow(form, "Step", "The block column being worked on", step_);
  addRow(form, "Bit", "From the least significant to the sign", bit_);
  form->addRow("", inChecksum_);
  const auto readControls = [this, change] {
    change([this](potrf::Fault& fault) {
      fault.phase = static_cast<potrf::FaultPhase>(phase_->currentIndex());
      fault.step = step_->value();
      fault.bit = bit_->value();
      fault.in_checksum = inChecksum_->isChecked();
    });
  };
  connect(phase_, &QComboBox::currentIndexChanged, this, readControls);
  connect(step_, &QSlider::valueChanged, this, readControls);
  connect(bit_, &QSlider::valueChanged, this, readControls);
  connect(inChecksum_, &QCheckBox::toggled, this, readControls);

  QPushButton* go = newButton("Flip it", "Run all four variants with this fault");
  go->setObjectName("primary");
  go->setDefault(true);
  go->setMinimumWidth(110);
  connect(go, &QPushButton::clicked, this, &BitFlipDialog::flip);
  advice_ = plainLabel("question");
  advice_->setAlignment(Qt::AlignTop);
  advice_->setMinimumHeight(2 * fontMetrics().lineSpacing() + 4);
  choice_ = plainLabel("cost");

  auto* column = new QVBoxLayout;
  column->setSpacing(8);
  column->addLayout(examples);
  column->addWidget(advice_);
  column->addWidget(picture_, 1);
  column->addWidget(fields);
  auto* last = new QHBoxLayout;
  last->addWidget(choice_, 1);
  last->addWidget(go);
  column->addLayout(last);
  return column;
}

QLayout* BitFlipDialog::makePanes() {
  auto* grid = new QGridLayout;
  grid->setHorizontalSpacing(24);
  grid->setVerticalSpacing(6);
  for (int at = 0; at < std::ssize(panes_); ++at) {
    const QString name = qt(get_name(potrf::get_implementation(potrf::protections[at])));
    VariantPane& pane =
        panes_[at] = {new BlockMatrixWidget(theme_), plainLabel("verdict"), plainLabel("cost")};
    pane.picture->setAccessibleName("Matrix of " + name);
    pane.verdict->setAccessibleName("Verdict of " + name);
    pane.verdict->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    pane.account->setAlignment(Qt::AlignTop);
    pane.account->setFixedHeight(3 * fontMetrics().lineSpacing());
    auto* title = new QHBoxLayout;
    title->addWidget(plainLabel("heading", name), 1);
    title->addWidget(pane.verdict, 1);
    auto* column = new QVBoxLayout;
    column->setSpacing(2);
    column->addLayout(title);
    column->addWidget(plainLabel("field", variantHabits[at]));
    column->addWidget(pane.picture, 1);
    column->addWidget(pane.account);
    grid->addLayout(column, at / 2, at % 2);
    grid->setRowStretch(at / 2, 1);
    grid->setColumnStretch(at % 2, 1);
  }
  grid->addLayout(makeKey(), 2, 0, 1, 2);
  moment_ = newFlipSlider("Replay", 0);
  moment_->setToolTip(tip("Drag to go through the steps again"));
  connect(moment_, &QSlider::valueChanged, this, &BitFlipDialog::showMoment);
  connect(moment_, &QSlider::actionTriggered, &playback_, &QTimer::stop);
  auto* replay = new QHBoxLayout;
  replay->setSpacing(12);
  replay->addWidget(plainLabel("field", "Replay"));
  replay->addWidget(moment_, 1);
  grid->addLayout(replay, 3, 0, 1, 2);
  return grid;
}

QLayout* BitFlipDialog::makeKey() const {
  auto* row = new QHBoxLayout;
  row->setSpacing(6);
  for (const auto& [name, colour] :
       {std::pair{"Finished", BlockMatrixWidget::colourAhead(theme_, -1)},
        {"This step", BlockMatrixWidget::colourAhead(theme_, 0)},
        {"Waiting", BlockMatrixWidget::colourAhead(theme_, 1)},
        {"Wrong", theme_.danger}}) {
    QPixmap square(11, 11);
    square.fill(getColor(colour));
    auto* swatch = new QLabel;
    swatch->setPixmap(square);
    QLabel* label = plainLabel("field", name);
    label->setWordWrap(false);
    row->addWidget(swatch);
    row->addWidget(label);
    row->addSpacing(12);
  }
  row->addStretch();
  return row;
}

void BitFlipDialog::choose(const potrf::Fault& requested) {
  fault_ = possibleFault(requested);
  const std::array blockers{QSignalBlocker(phase_), QSignalBlocker(step_), QSignalBlocker(bit_),
                            QSignalBlocker(inChecksum_), QSignalBlocker(moment_)};
  phase_->setCurrentIndex(static_cast<int>(fault_.phase));
  step_->setValue(static_cast<int>(fault_.step));
  bit_->setValue(fault_.bit);
  inChecksum_->setChecked(fault_.in_checksum);
  choice_->setText(wordsFor(fault_));
  picture_->setScene({{fault_.step}, fault_, potrf::exposure(flipGrid, fault_.step, fault_.phase)});
  playback_.stop();
  moment_->setMaximum(0);
  moment_->setEnabled(false);
  for (VariantPane& pane : panes_) {
    pane.picture->setScene({{-1}, fault_});
    pane.verdict->clear();
    pane.account->clear();
  }
}

void BitFlipDialog::flip() {
  std::size_t longest = 0;
  try {
    controller_.runWhilePaused([&] {
      const auto cpu = potrf::host_backend(controller_.blas());
      for (std::size_t at = 0; at < panes_.size(); ++at) {
        panes_[at].trace = traceBitFlip(*cpu, potrf::protections[at], fault_);
        longest = std::max(longest, panes_[at].trace.frames.size());
      }
    });
  } catch (const MeasurementError& failure) {
    return advice_->setText(QString("This lesson cannot run: ") + failure.what());
  }
  moment_->setEnabled(true);
  moment_->setMaximum(static_cast<int>(longest) - 1);
  moment_->setValue(0);
  showMoment();
  playback_.start();
}

void BitFlipDialog::showMoment() {
  for (const VariantPane& pane : panes_) {
    const std::vector<BitFlipTrace::Frame>& frames = pane.trace.frames;
    const bool isOver = moment_->value() + 1 >= std::ssize(frames);
    const BitFlipTrace::Frame& frame = isOver ? frames.back() : frames[moment_->value()];
    const potrf::FaultOutcome fault_outcome = pane.trace.outcome.fault_outcome;
    pane.picture->setScene({frame, fault_});
    pane.verdict->setText(isOver ? pane.trace.verdict() : "");
    setStyleFlag(pane.verdict, "right",
                 fault_outcome == potrf::FaultOutcome::repaired ||
                     fault_outcome == potrf::FaultOutcome::harmless);
    setStyleFlag(pane.verdict, "wrong", fault_outcome == potrf::FaultOutcome::wrong);
    pane.account->setText(isOver ? pane.trace.account() : QString("Step %1").arg(frame.step + 1));
  }
}

}  // namespace breakeven::gui
