#include "gui/widgets/message_bar.hpp"

#include <QBoxLayout>
#include <QPushButton>

#include "gui/widgets/widget_factory.hpp"

namespace breakeven::gui {

MessageBar::MessageBar(const QString& action)
    : text_(plainLabel(action.isEmpty() ? "noticeText" : "offerText")) {
  setObjectName(action.isEmpty() ? "notice" : "offer");
  text_->setTextInteractionFlags(Qt::TextSelectableByMouse);
  QPushButton* dismiss = newButton("Dismiss", "Hide this message");
  connect(dismiss, &QPushButton::clicked, this, &QWidget::hide);
  connect(dismiss, &QPushButton::clicked, this, &MessageBar::dismissed);
  auto* row = new QHBoxLayout(this);
  row->setContentsMargins(12, 6, 6, 6);
  row->addWidget(text_, 1);
  if (!action.isEmpty()) {
    QPushButton* accept = newButton(action, "Take the offer");
    accept->setObjectName("primary");
    connect(accept, &QPushButton::clicked, this, &QWidget::hide);
    connect(accept, &QPushButton::clicked, this, &MessageBar::accepted);
    row->addWidget(accept);
  }
  row->addWidget(dismiss);
  hide();
}

void MessageBar::post(const QString& message) {
  constexpr int maxLetters = 600;
  text_->setText(message.size() > maxLetters ? message.left(maxLetters) + "…" : message);
  show();
}

}  // namespace breakeven::gui
