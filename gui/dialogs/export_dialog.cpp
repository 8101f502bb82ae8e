#include "gui/dialogs/export_dialog.hpp"

#include <QComboBox>
#include <QDoubleSpinBox>
#include <QFormLayout>
#include <QPainter>
#include <QPushButton>

#include "core/model/error.hpp"
#include "gui/charts/text_rendering.hpp"
#include "gui/widgets/options_form.hpp"
#include "gui/widgets/widget_factory.hpp"

namespace breakeven::gui {
namespace {

constexpr QSize previewSize(640, 440);

QDoubleSpinBox* newSpin(double minimum, double maximum, int decimals, const QString& unit) {
  auto* spin = new QDoubleSpinBox;
  spin->setDecimals(decimals);
  spin->setRange(minimum, maximum);
  spin->setSuffix(unit);
  spin->setButtonSymbols(QAbstractSpinBox::NoButtons);
  return spin;
}

bool sameSize(const PageFormat& one, const PageFormat& other) {
  const QSizeF off = one.inches - other.inches;
  return std::abs(off.width()) + std::abs(off.height()) < 0.002 && one.dpi == other.dpi &&
         one.textPoints == other.textPoints;
}

}  // namespace

ExportDialog::ExportDialog(ViewState viewState, const ExportSettings& initial, QWidget* parent)
    : QDialog(parent),
      viewState_(std::move(viewState)),
      preset_(newCombo()),
      format_(newCombo()),
      theme_(newCombo()),
      width_(newSpin(1, 60, 3, " in")),
      height_(newSpin(1, 60, 3, " in")),
      text_(newSpin(4, 72, 1, " pt")),
      dpi_(newSpin(30, 2400, 0, " DPI")),
      picture_(plainLabel("preview")),
      size_(plainLabel("cost")) {
  setWindowTitle("Export");
  preset_->setPlaceholderText("Custom");
  preset_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
  for (const PageFormatPreset& paper : papers()) preset_->addItem(qt(paper.label));
  format_->addItems({"PNG", "SVG", "PDF"});
  if (viewState_.view->table != nullptr) format_->addItem("CSV");
  format_->setCurrentText(initial.format.toUpper());
  theme_->addItems({"Light", "Dark"});
  theme_->setCurrentIndex(initial.paper.dark ? 1 : 0);
  picture_->setFixedSize(previewSize + QSize(24, 24));
  picture_->setAlignment(Qt::AlignCenter);
  picture_->setAccessibleName("Preview");

  auto* fields = new QWidget;
  QFormLayout* form = newForm(fields);
  addRow(form, "Made for", "Sets the size, the text and the resolution", preset_);
  addRow(form, "Width", "In inches", width_);
  addRow(form, "Height", "In inches. The picture grows if its content needs more.", height_);
  addRow(form, "Text", "The size of the labels, in points", text_);
  addRow(form, "Resolution", "Pixels per inch of a PNG", dpi_);
  addRow(form, "Format", "SVG and PDF are vector drawings, sharp at any size", format_);
  addRow(form, "Theme", "The colours of the picture", theme_);
  form->addRow(size_);

  auto* buttons = new QHBoxLayout;
  const auto offer = [&](const QString& text, const QString& description, Outcome outcome) {
    QPushButton* button = newButton(text, description);
    connect(button, &QPushButton::clicked, this, [this, outcome] { done(outcome); });
    buttons->addWidget(button);
    return button;
  };
  offer("Copy", "Put the picture on the clipboard", copy);
  offer("Save all charts…", "Every chart of every problem of the run, in a new folder", saveAll);
  buttons->addStretch();
  offer("Cancel", "Close without exporting", cancelled);
  QPushButton* primary = offer("Save…", "Save this view as a file", save);
  primary->setObjectName("primary");
  primary->setDefault(true);

  auto* grid = new QGridLayout(this);
  grid->setContentsMargins(16, 16, 16, 16);
  grid->setSpacing(16);
  grid->addWidget(fields, 0, 0);
  grid->addWidget(picture_, 0, 1);
  grid->addLayout(buttons, 1, 0, 1, 2);
  grid->setSizeConstraint(QLayout::SetFixedSize);

  connect(preset_, &QComboBox::activated, this, [this](int at) { showPaper(papers()[at].paper); });
  for (QComboBox* combo : {format_, theme_}) {
    connect(combo, &QComboBox::activated, this, &ExportDialog::preview);
  }
  for (QDoubleSpinBox* spin : {width_, height_, text_, dpi_}) {
    connect(spin, &QDoubleSpinBox::valueChanged, this, &ExportDialog::preview);
  }
  showPaper(initial.paper);
}

void ExportDialog::showPaper(const PageFormat& paper) {
  const auto show = [](QDoubleSpinBox* spin, double value) {
    const QSignalBlocker quiet(spin);
    spin->setValue(value);
  };
  show(width_, paper.inches.width());
  show(height_, paper.inches.height());
  show(text_, paper.textPoints);
  show(dpi_, paper.dpi);
  preview();
}

ExportSettings ExportDialog::choice() const {
  return {{{width_->value(), height_->value()},
           qRound(dpi_->value()),
           text_->value(),
           theme_->currentIndex() == 1},
          format_->currentText().toLower()};
}

void ExportDialog::preview() {
  const auto [paper, format] = choice();
  int preset = static_cast<int>(papers().size()) - 1;
  while (preset >= 0 && !sameSize(papers()[preset].paper, paper)) --preset;
  preset_->setCurrentIndex(preset);
  dpi_->setEnabled(format == "png");
  size_->clear();
  if (format == "csv") return picture_->setText("The table's rows, for a spreadsheet or a script");
  try {
    const ExportPage picture = buildFirstExportPage(viewState_, paper, format == "pdf");
    const QSizeF shown = picture.size.scaled(previewSize, Qt::KeepAspectRatio);
    QPixmap pixmap((shown * devicePixelRatioF()).toSize());
    pixmap.setDevicePixelRatio(devicePixelRatioF());
    pixmap.fill(getColor(getTheme(paper.dark).paper));
    QPainter painter(&pixmap);
    painter.scale(shown.width() / picture.size.width(), shown.width() / picture.size.width());
    picture.paint(painter);
    painter.end();
    picture_->setPixmap(pixmap);
    const QSizeF inches = picture.size / paper.unitsPerInch();
    const QSize size = (inches * (format == "png" ? paper.dpi : 25.4)).toSize();
    size_->setText(QString("%1 × %2 %3")
                       .arg(size.width())
                       .arg(size.height())
                       .arg(format == "png" ? "pixels" : "mm"));
  } catch (const InputError& error) {
    picture_->setText("Cannot export: " + qt(error.what()));
  }
}

}  // namespace breakeven::gui
