#include "gui/panels/summary_banner.hpp"

#include <QBoxLayout>

#include "gui/charts/text_rendering.hpp"

namespace breakeven::gui {

SummaryBanner::SummaryBanner() {
  headline_->setToolTip(
      tip("The size from which the GPU is faster than the CPU, with the time to copy the data "
          "included. The true size lies within the brackets 95 times out of 100."));
  origin_->setToolTip(tip("The view Machine says where each figure was measured."));
  detail_->setAlignment(Qt::AlignTop);
  auto* column = new QVBoxLayout(this);
  column->setContentsMargins(14, 12, 14, 0);
  column->setSpacing(3);
  for (QLabel* label : {headline_, origin_, detail_}) {
    label->setTextInteractionFlags(Qt::TextSelectableByMouse);
    column->addWidget(label);
  }
}

void SummaryBanner::setAnswer(const ResultSummary& answer) {
  headline_->setText(qt(answer.headline).left(300));
  detail_->setText(qt(answer.detail).left(600).replace(" = ", "\u00a0=\u00a0"));
  origin_->setText(qt(answer.origin).left(300));
  origin_->setVisible(!answer.origin.empty());
}

}  // namespace breakeven::gui
