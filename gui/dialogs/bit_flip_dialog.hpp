#pragma once

#include <QDialog>
#include <QTimer>
#include <array>

#include "gui/dialogs/block_matrix_widget.hpp"

class QCheckBox;
class QComboBox;
class QLabel;
class QSlider;

namespace breakeven::gui {

class RunController;

/// Injects a user-selected bit flip into a small Cholesky factorization, and animates the response
/// of each ABFT variant.
class BitFlipDialog : public QDialog {
 public:
  /// Deletes itself when it is closed.
  BitFlipDialog(RunController& bench, const Theme& theme, QWidget* parent);

 private:
  struct VariantPane {
    BlockMatrixWidget* picture = nullptr;
    QLabel* verdict = nullptr;
    QLabel* account = nullptr;
    BitFlipTrace trace;
  };

  QLayout* makeControls();
  QLayout* makePanes();
  QLayout* makeKey() const;
  /// Selects the nearest valid fault to `requested`, and clears the variant panes.
  void choose(const potrf::Fault& requested);
  void flip();
  void showMoment();

  RunController& controller_;
  const Theme& theme_;
  potrf::Fault fault_;
  std::array<VariantPane, potrf::protections.size()> panes_;
  QTimer playback_;

  QLabel* advice_ = nullptr;
  QLabel* choice_ = nullptr;
  BlockMatrixWidget* picture_ = nullptr;
  QComboBox* phase_ = nullptr;
  QSlider* step_ = nullptr;
  QSlider* bit_ = nullptr;
  QCheckBox* inChecksum_ = nullptr;
  QSlider* moment_ = nullptr;
};

}  // namespace breakeven::gui
