#include <QClipboard>
#include <QDialog>
#include <QLabel>
#include <QLayout>
#include <QSlider>
#include <QSpinBox>
#include <QTableWidget>
#include <QTest>

#include "gui/dialogs/block_matrix_widget.hpp"
#include "gui/views/overhead_view.hpp"
#include "tests/gui/matchers.hpp"
#include "tests/support/hardware_runs.hpp"

namespace breakeven::test {
namespace {

QDialog& openedBy(GuiFixture& fixture, const QString& command) {
  fixture.command(command).trigger();
  QCoreApplication::processEvents();
  return *fixture.window.findChildren<QDialog*>().back();
}

QStringList verdictsAfterFlipping(QDialog& lesson) {
  click(lesson, "Flip it");
  QTest::keyClick(&named<QSlider>(lesson, "Replay"), Qt::Key_End);
  QStringList verdicts;
  for (const QString name : {"own", "abft-offline", "abft-online", "abft-enhanced"}) {
    verdicts << named<QLabel>(lesson, "Verdict of " + name).text();
  }
  return verdicts;
}

BlockMatrixWidget& pictureIn(QDialog& lesson, const QString& name) {
  return dynamic_cast<BlockMatrixWidget&>(named<QWidget>(lesson, name));
}

TEST(BitFlipDialog, EachExampleShowsWhatItAsksAbout) {
  using testing::ElementsAre;
  GuiFixture fixture;
  QDialog& lesson = openedBy(fixture, "Flip a Bit in a Factorisation…");
  const auto corrupted = [&](const QString& name) {
    return std::ranges::count(pictureIn(lesson, "Matrix of " + name).scene().frame.corrupted, true);
  };
  EXPECT_THAT(verdictsAfterFlipping(lesson),
              ElementsAre("Wrong factor", "Started again", "Repaired", "Repaired"));
  EXPECT_GT(corrupted("own"), 50);
  EXPECT_EQ(corrupted("abft-enhanced"), 0);
  click(lesson, "Bad memory");
  EXPECT_THAT(verdictsAfterFlipping(lesson),
              ElementsAre("Wrong factor", "Repaired", "Wrong factor", "Repaired"));
  EXPECT_EQ(corrupted("abft-online"), 1);
  click(lesson, "Bad timing");
  EXPECT_THAT(verdictsAfterFlipping(lesson),
              ElementsAre("Wrong factor", "Started again", "Started again", "Repaired"));
  click(lesson, "Last bit");
  EXPECT_THAT(verdictsAfterFlipping(lesson), testing::Each("Harmless"));
}

TEST(BitFlipDialog, FitsAProjectorOf720Lines) {
  GuiFixture fixture;
  QDialog& lesson = openedBy(fixture, "Flip a Bit in a Factorisation…");
  EXPECT_LE(lesson.layout()->minimumHeightForWidth(1080), 680);
}

TEST(BitFlipDialog, InjectsIntoTheSelectedElement) {
  GuiFixture fixture;
  QDialog& lesson = openedBy(fixture, "Flip a Bit in a Factorisation…");
  click(lesson, "Bad memory");
  BlockMatrixWidget& picture = pictureIn(lesson, "Matrix");
  QTest::mouseClick(&picture, Qt::LeftButton, {}, picture.cellOf(10, 2).center().toPoint());
  QTest::keyClick(&picture, Qt::Key_Down);
  verdictsAfterFlipping(lesson);
  EXPECT_TRUE(pictureIn(lesson, "Matrix of own").scene().frame.corrupted.at(11 + 2 * flipGrid.n));
}

TEST(BitFlipDialog, EveryChoiceLeadsToAFaultThatCanHappen) {
  for (int phase = 0; phase < 6; ++phase) {
    for (potrf::Index step = 0; step <= flipGrid.count(); ++step) {
      const potrf::Fault fault =
          possibleFault({step, static_cast<potrf::FaultPhase>(phase), 16, 15});
      const potrf::FaultRegion exposed = potrf::exposure(flipGrid, fault.step, fault.phase);
      EXPECT_TRUE(exposed.rows.contains(fault.row / flipGrid.block) &&
                  exposed.columns.contains(fault.column / flipGrid.block) &&
                  fault.row >= fault.column);
    }
  }
}

TEST(FaultCampaignDialog, ShowsTheTableOfARealCampaignOrWhyThereIsNone) {
  GuiFixture fixture;
  QDialog& dialog = openedBy(fixture, "Inject Faults…");
  const auto& table = named<QTableWidget>(dialog, "Campaign");
  named<QSpinBox>(dialog, "Order").setValue(48);
  named<QSpinBox>(dialog, "Runs").setValue(40);
  click(dialog, "Inject");
  waitUntil([&] { return table.rowCount() == 4; });
  EXPECT_EQ(table.item(3, 0)->text(), "abft-enhanced");
  EXPECT_EQ(table.item(3, 4)->text(), "0");
  EXPECT_GT(table.item(0, 4)->text().toInt(), 10);
  click(dialog, "Copy");
  EXPECT_THAT(QGuiApplication::clipboard()->text(), Says("Variant\tRepaired"));

  named<QSpinBox>(dialog, "Order").setValue(1'000'000);
  click(dialog, "Inject");
  waitUntil([&] { return dialog.findChild<QLabel*>("cost")->text().contains("memory"); });
  EXPECT_EQ(table.rowCount(), 0);
}

TEST(OverheadView, SetsEachVariantAgainstOwn) {
  const auto run = measured(parsePlan(R"({"workload": "potrf", "sizes": "40,80", "no-gpu": true,
                                       "impl": ["own", "abft-enhanced"]})"));
  const ViewInput viewInput = makeViewInput(run);
  ASSERT_TRUE(hasOverheads(viewInput));
  const Vertices ratios = overheadPage(viewInput).panels.at(0).curves.back().vertices;
  const auto seconds = [&](SeriesId id) {
    return viewInput.focus.run->trace(id).pointAt(80)->seconds;
  };
  ASSERT_EQ(ratios.size(), 2U);
  EXPECT_DOUBLE_EQ(ratios.back().y, seconds(1) / seconds(0));
  EXPECT_THAT(overheadAnswer(viewInput).headline, Says("than own at n = 80"));
  EXPECT_FALSE(hasOverheads(makeViewInput(makeSyntheticRun({}))));
}

}  // namespace
}  // namespace breakeven::test
