#include "gui/widgets/integer_list_edit.hpp"

#include <QBoxLayout>
#include <QLineEdit>
#include <QSlider>

#include "gui/widgets/widget_factory.hpp"

namespace breakeven::gui {

IntegerListEdit::IntegerListEdit(const QString& name, const QString& whenEmpty)
    : slider_(new NoWheelWidget<QSlider>), field_(new QLineEdit) {
  slider_->setAccessibleName(name + " slider");
  slider_->setOrientation(Qt::Horizontal);
  slider_->setPageStep(1);
  field_->setAccessibleName(name + " values");
  field_->setPlaceholderText(whenEmpty);
  field_->setMaximumWidth(84);
  auto* row = new QHBoxLayout(this);
  row->setContentsMargins({});
  row->addWidget(slider_, 1);
  row->addWidget(field_);
  connect(slider_, &QSlider::valueChanged, this, [this](int stop) {
    field_->setText(QString::number(stops_[stop]));
    emit moved();
  });
  connect(field_, &QLineEdit::textEdited, this, [this] {
    positionSlider();
    emit typed();
  });
}

void IntegerListEdit::setStops(std::vector<std::int64_t> stops) {
  stops_ = std::move(stops);
  positionSlider();
}

QString IntegerListEdit::text() const { return field_->text(); }

void IntegerListEdit::setText(const QString& text) {
  field_->setText(text);
  field_->setCursorPosition(0);
  positionSlider();
}

void IntegerListEdit::positionSlider() {
  const QSignalBlocker quiet(slider_);
  const qint64 first = text().isEmpty() ? stops_.back() : text().section(u',', 0, 0).toLongLong();
  slider_->setRange(0, static_cast<int>(stops_.size()) - 1);
  slider_->setValue(static_cast<int>(std::ranges::lower_bound(stops_, first) - stops_.begin()));
}

}  // namespace breakeven::gui
