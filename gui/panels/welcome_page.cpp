#include "gui/panels/welcome_page.hpp"

#include <QAction>
#include <QBoxLayout>
#include <QPushButton>

#include "gui/widgets/widget_factory.hpp"

namespace breakeven::gui {

WelcomePage::WelcomePage() : offers_(new QHBoxLayout) {
  auto* emblem = new QLabel;
  emblem->setPixmap(QIcon(":/icons/breakeven.png").pixmap({72, 72}, devicePixelRatioF()));
  QLabel* words =
      plainLabel("field",
                 "A GPU computes faster, but the data has to get there and back.\n"
                 "Breakeven times both at many sizes, and finds where the GPU starts to win.");
  auto* column = new QVBoxLayout(this);
  column->setSpacing(18);
  column->addStretch(2);
  for (QLabel* label : {emblem, words}) {
    label->setAlignment(Qt::AlignCenter);
    column->addWidget(label);
  }
  column->addLayout(offers_);
  column->addStretch(3);
  offers_->setSpacing(8);
  offers_->setAlignment(Qt::AlignCenter);
}

QPushButton* WelcomePage::offer(QAction* action, const QString& text, const QString& description) {
  QPushButton* button = newButton(text, description);
  button->setMinimumHeight(36);
  if (offers_->isEmpty()) button->setObjectName("primary");
  connect(button, &QPushButton::clicked, action, &QAction::trigger);
  connect(action, &QAction::enabledChanged, button, &QWidget::setEnabled);
  offers_->addWidget(button);
  return button;
}

}  // namespace breakeven::gui
