
#include <QClipboard>
#include <QDir>
#include <QLabel>
#include <QPainter>
#include <QProgressDialog>
#include <QRegularExpression>
#include <QXmlStreamReader>
#include <format>
#include <future>

#include "core/io/run_loader.hpp"
#include "gui/exports/encoders.hpp"
#include "gui/exports/figure_export.hpp"
#include "gui/exports/figure_overrides.hpp"
#include "tests/gui/matchers.hpp"

namespace breakeven::test {
namespace {

void expectLegible(const FigureLayout& layout) {
  const QRectF page({}, layout.size);
  for (auto label = layout.labels.begin(); label != layout.labels.end(); ++label) {
    EXPECT_TRUE(page.contains(label->box)) << label->text.toStdString();
    EXPECT_FALSE(label->text.endsWith(u'…')) << label->text.toStdString();
    for (auto other = label + 1; other != layout.labels.end(); ++other) {
      EXPECT_FALSE(label->box.adjusted(0, 1.5, 0, -1.5).intersects(other->box))
          << label->text.toStdString() << " on " << other->text.toStdString();
    }
  }
}

struct Drawing {
  QStringList texts;
  std::vector<QPointF> linePoints;
  bool hasImage = false;
};

/// Of paths and polylines, with the translation of their group.
void addPoints(Drawing& drawing, const QString& coordinates, const QString& matrix) {
  static const QRegularExpression pair(R"((-?[\d.e+-]+),(-?[\d.e+-]+))");
  const QStringList terms = matrix.mid(7).chopped(1).split(u',');
  for (const QRegularExpressionMatch& match : pair.globalMatch(coordinates)) {
    drawing.linePoints.emplace_back(match.captured(1).toDouble() + terms.at(4).toDouble(),
                                    match.captured(2).toDouble() + terms.at(5).toDouble());
  }
}

Drawing readSvg(const QByteArray& svg) {
  Drawing drawing;
  QString matrix;
  QXmlStreamReader reader(svg);
  while (!reader.atEnd()) {
    if (reader.readNext() != QXmlStreamReader::StartElement) continue;
    const auto attribute = [&](const char* name) {
      return reader.attributes().value(name).toString();
    };
    if (reader.name() == u"g") matrix = attribute("transform");
    if (reader.name() == u"image") drawing.hasImage = true;
    if (reader.name() == u"polyline") addPoints(drawing, attribute("points"), matrix);
    if (reader.name() == u"path" && !attribute("d").contains(u'C'))
      addPoints(drawing, attribute("d"), matrix);
    if (reader.name() == u"text") drawing.texts.append(reader.readElementText());
  }
  EXPECT_FALSE(reader.hasError()) << reader.errorString().toStdString();
  return drawing;
}

QSize imageSize(const std::string& path) { return QImage(QString::fromStdString(path)).size(); }

qsizetype pagesOf(const std::string& path) {
  return QByteArray::fromStdString(read_text(path)).count("/Type /Page\n");
}

/// With no display and no hint from the environment.
ProcessResult runGui(const TemporaryDirectory& directory, const std::string& arguments) {
  return shell("cd " + directory / "" + " && env -u DISPLAY -u QT_QPA_PLATFORM breakeven-gui " +
               arguments);
}

TEST(MatrixLayout, NoLabelIsClippedOrOverlapsOnAnyViewOrPaper) {
  std::vector viewInputs{makeViewInput(makeSyntheticRun({})),
                         makeViewInput(makeSyntheticRun(parsePlan(overlapPlan)))};
  for (const QString& name : recordingNames())
    viewInputs.push_back(makeViewInput(readRunFile(findRecording(name))));
  std::vector<QSizeF> sizes{{954, 490}, {640, 360}};
  for (const PageFormatPreset& named : papers())
    sizes.push_back(named.paper.inches * named.paper.unitsPerInch());
  std::vector<Viewport> viewports(3);
  viewports[1].logX = viewports[1].logY = false;
  viewports[2].zoomTo({{81, 97}, {60, 75}});
  for (const ViewInput& viewInput : viewInputs) {
    for (const View& view : views()) {
      if (view.chart == nullptr) continue;
      const Figure page = buildFigure(view, viewInput);
      for (std::size_t at = 0; at < sizes.size() * viewports.size(); ++at) {
        SCOPED_TRACE(std::format("{} of {}, case {}", view.name,
                                 formatTitle(viewInput.focus.problem()), at));
        expectLegible(layOut(page, viewports[at % 3], sizes[at / 3], at >= 6));
      }
    }
  }
}

TEST(ExportResult, AZoomedSvgIsVectorAndKeepsItsCurvesInsideTheAxes) {
  ViewState viewState{&findView("throughput"), makeViewInput(makeSyntheticRun({}, 0.2))};
  viewState.viewport.zoomTo({{40, 300}, {30, 400}});
  const PageFormat paper = findPaper("slide");
  const ExportPage picture = buildExportPages(viewState, paper, false).front();
  const Drawing drawing = readSvg(encodeSvg(picture, paper));
  const QRectF area = layOut(buildFigure(*viewState.view, viewState.viewInput), viewState.viewport,
                             picture.size, true)
                          .frames[0]
                          .area;
  int inside = 0;
  int outside = 0;
  for (const QPointF& point : drawing.linePoints) {
    ++(area.adjusted(-0.1, -0.1, 0.1, 0.1).contains(point) ? inside : outside);
  }
  EXPECT_GT(inside, 50);
  EXPECT_EQ(outside, 3 * 2) << "only the ends of the legend's three lines";
  EXPECT_FALSE(drawing.hasImage);
  EXPECT_THAT(drawing.texts, testing::Contains("Throughput (GFLOP/s)"));
  EXPECT_THAT(drawing.texts, testing::Contains(Says("Recorded run: Made-up CPU")));
}

TEST(ExportResult, APageDoesNotDependOnWhatWasPaintedBeforeIt) {
  const PageFormat paper = findPaper("slide");
  const ExportPage page =
      buildExportPages({&findView("time"), makeViewInput(makeSyntheticRun({}))}, paper, false)
          .front();
  const ExportPage later{page.size, [&](QPainter& painter) {
                           painter.setBrush(Qt::red);
                           painter.setPen(Qt::green);
                           page.paint(painter);
                         }};
  EXPECT_EQ(renderImage(later, paper), renderImage(page, paper));
}

/// A made-up run, with the real files of GPU-BLOB pinned.
ViewInput twoMachines() {
  ViewInput viewInput = makeViewInput(makeSyntheticRun(parsePlan(richPlan)));
  viewInput.name = "ours";
  viewInput.baselines = {
      {"theirs", makeSnapshot(open_run(BREAKEVEN_TEST_DATA "/gpu-blob-dgemm.csv"), true)}};
  return viewInput;
}

TEST(ExportResult, AnotherThreadDrawsWhatTheWindowShows) {
  const Figure page = buildFigure(findView("speedup"), twoMachines());
  const auto drawn = [&](QtChartsRenderer* layer) {
    QImage image(900, 600, QImage::Format_RGB32);
    QPainter painter(&image);
    paintPage(painter, page, layOut(page, {}, image.size(), true), getTheme(false), layer);
    return image;
  };
  QtChartsRenderer layer;
  const QImage shown = drawn(&layer);
  const QImage exported = std::async(std::launch::async, drawn, nullptr).get();
  EXPECT_EQ(exported, drawn(nullptr));
  int unlike = 0;
  for (int y = 0; y < shown.height(); ++y) {
    for (int x = 0; x < shown.width(); ++x)
      unlike += std::abs(qGray(shown.pixel(x, y)) - qGray(exported.pixel(x, y))) > 64 ? 1 : 0;
  }
  EXPECT_LT(unlike, 900) << "fewer pixels than one curve has; only the ends of dashes differ";
}

TEST(ExportResult, ACrowdedColumnHasNoTextUnderSixPoints) {
  const PageFormat paper = findPaper("column");
  const QString svg =
      encodeSvg(buildFirstExportPage({&views().front(), twoMachines()}, paper, false), paper);
  const double scale = QRegularExpression(R"(matrix\(([\d.]+))").match(svg).captured(1).toDouble();
  EXPECT_LT(scale, 1);
  EXPECT_GE(scale * smallTextSize * 72 / paper.unitsPerInch(), 6);
  EXPECT_THAT(readSvg(svg.toUtf8()).texts, testing::Each(testing::Not(Says("…"))));
}

TEST(ExportResult, OverridesRenamesHidesAndFitsTheAxis) {
  const ViewState viewState =
      applyOverrides({&findView("time"), twoMachines()},
                     {{"Old & new", "Ours"}, {"PAGEABLE", "resident"}, Range{64, 256}, {}, false});
  const PageFormat paper = findPaper("column");
  const QStringList texts =
      readSvg(encodeSvg(buildFirstExportPage(viewState, paper, false), paper)).texts;
  EXPECT_THAT(texts, testing::IsSupersetOf({"Old & new, GPU-BLOB", "GPU always, pinned"}));
  EXPECT_THAT(texts, testing::Contains(Says("Ours: Recorded run")));
  EXPECT_THAT(texts, testing::Each(testing::Not(
                         testing::AnyOf(Says("pageable"), Says("resident"), Says("against")))));
  const Figure page = buildFigure(*viewState.view, viewState.viewInput);
  const Range y = viewState.viewport.yScale(page.y).range;
  EXPECT_TRUE(y.contains(2.0 * 256 * 256 * 256 / madeUpCpuFlops));
  EXPECT_FALSE(y.contains(2.0 * 2048 * 2048 * 2048 / madeUpCpuFlops));
}

TEST(ExportResult, OneThatIsCancelledWritesNoReportAndLeavesNoDialog) {
  GuiFixture fixture;
  fixture.open(makeSyntheticRun({}));
  std::promise<void> cancelled;
  fixture.bench.runInBackground([hold = cancelled.get_future().share()]() -> Callback {
    hold.wait();
    return [] {};
  });
  withDialogs([&] { fixture.press("Ctrl+Shift+E"); }, {choosing(fixture.directory / "report")});
  emit fixture.window.findChild<QProgressDialog*>()->canceled();
  cancelled.set_value();
  fixture.settle();
  EXPECT_FALSE(std::filesystem::exists(fixture.directory / "report.pdf"));
  waitUntil([&] {
    QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
    return fixture.window.findChild<QProgressDialog*>() == nullptr;
  });
}

TEST(ExportResult, UsersTextStaysText) {
  RunHeader header = makeSyntheticRun({}).header();
  header.taken.machine.cpu.name = "=<b>&\"x\"</text>\x01";
  const ViewState viewState{&findView("machine"), makeViewInput(breakeven::Run(header))};
  const PageFormat paper = findPaper("slide");
  EXPECT_THAT(readSvg(encodeSvg(buildExportPages(viewState, paper, false).front(), paper)).texts,
              testing::Contains(Says("=<b>&\"x\"</text>")));
  EXPECT_THAT(encodeCsv(machineTable(viewState.viewInput)), Says(R"("'=<b>&""x""</text>)"));
  const ExportPage titled{{400, 300}, [](QPainter&) {}, "</title>&"};
  EXPECT_THAT(encodeSvg(titled, paper), Says("<title>&lt;/title&gt;&amp;</title>"));
}

TEST(ExportResult, TheDialogPreviewsSavesAndCopies) {
  GuiFixture fixture;
  fixture.open(makeSyntheticRun(parsePlan(richPlan)));
  const auto forAColumn = [](QDialog& dialog) {
    pick(dialog, "Made for", "Paper, one column");
    EXPECT_FALSE(dialog.findChild<QLabel*>("preview")->pixmap().isNull());
    EXPECT_THAT(dialog.findChild<QLabel*>("cost")->text(), Says("2100 × "));
    click(dialog, "Save…");
  };
  withDialogs([&] { fixture.press("Ctrl+E"); },
              {forAColumn, choosing(fixture.directory / "chart")});
  fixture.settle();
  const QImage saved(QString::fromStdString(fixture.directory / "chart.png"));
  EXPECT_EQ(saved.width(), 2100);
  EXPECT_NEAR(saved.dotsPerMeterX() * 0.0254, 600, 0.1);
  fixture.press("Ctrl+Shift+C");
  fixture.settle();
  EXPECT_EQ(QGuiApplication::clipboard()->image().size(), saved.size());

  const auto asSvg = [](QDialog& dialog) {
    pick(dialog, "Format", "SVG");
    click(dialog, "Save all charts…");
  };
  fixture.directory.write("charts/mine.txt", "kept");
  withDialogs([&] { fixture.press("Ctrl+E"); }, {asSvg, choosing(fixture.directory / "")});
  fixture.settle();
  EXPECT_EQ(
      QDir(QString::fromStdString(fixture.directory / "charts-2")).entryList({"*.svg"}).size(),
      1 + 2 * 7);
  withDialogs([&] { fixture.press("Ctrl+Shift+E"); }, {choosing(fixture.directory / "report")});
  fixture.settle();
  EXPECT_GE(pagesOf(fixture.directory / "report.pdf"), 1 + 7 + 1 + 2);
}

TEST(CommandLine, ExportsEveryViewWithNoDisplay) {
  const TemporaryDirectory directory;
  directory.write("run.jsonl", serialize_run(makeSyntheticRun(parsePlan(richPlan))));
  for (const View& view : views()) {
    const std::string name(view.name);
    const ProcessResult finished =
        runGui(directory, std::format("run.jsonl --view {0} --export {0}.svg", name));
    ASSERT_EQ(finished.status, 0) << finished.err;
    EXPECT_THAT(readSvg(QByteArray::fromStdString(read_text(directory / (name + ".svg")))).texts,
                testing::Contains(Says("Made-up CPU")));
  }
  runGui(directory, "run.jsonl --export a.png --size 1000x700 --theme dark --report r.pdf");
  EXPECT_EQ(imageSize(directory / "a.png"), QSize(1000, 700));
  EXPECT_GT(pagesOf(directory / "r.pdf"), 5);
  directory.write("old.jsonl", serialize_run(makeSyntheticRun({})));
  runGui(directory,
         "old.jsonl run.jsonl --label First --label Second --view compare --export c.svg");
  EXPECT_THAT(read_text(directory / "c.svg"), Says("Second against First"));
  runGui(directory, "run.jsonl --unit gbs --export b.svg");
  EXPECT_THAT(read_text(directory / "b.svg"), Says("Bandwidth (GB/s)"));
  runGui(directory, "run.jsonl --view points --problem dgemv --reuse 64 --export p.csv");
  EXPECT_THAT(read_text(directory / "p.csv"),
              Says(R"("GPU once, pinned, reuse 64",2048,2048x2048,)"));
}

TEST(CommandLine, RunsKeepTheirOrderAndAreToldApartByName) {
  const TemporaryDirectory directory;
  for (const std::string machine : {"lumi.v2", "dawn"})
    directory.write(machine + "/CSV_Results/a.csv",
                    read_text(BREAKEVEN_TEST_DATA "/gpu-blob-dgemm.csv"));
  directory.write("run.jsonl", serialize_run(makeSyntheticRun({})));
  const auto figure = [&](const std::string& arguments) {
    runGui(directory, arguments + " --export a.svg --overwrite");
    return read_text(directory / "a.svg");
  };
  EXPECT_THAT(figure("lumi.v2 run.jsonl dawn --label A --label B --label C"),
              Says("B: Recorded run"));
  EXPECT_THAT(figure("lumi.v2 dawn"), Says("dawn against lumi.v2"));
  EXPECT_THAT(figure("lumi.v2/CSV_Results dawn/CSV_Results/"),
              Says("dawn/CSV_Results against lumi.v2/CSV_Results"));
}

TEST(CommandLine, MeasuresAPlanAndPicturesTheWindow) {
  const TemporaryDirectory directory;
  directory.write("plan.json", tinyPlan);
  const ProcessResult finished = runGui(directory, "plan.json --run --screenshot w.png");
  EXPECT_EQ(finished.status, 0) << finished.err;
  EXPECT_EQ(imageSize(directory / "w.png"), QSize(1280, 720));
}

TEST(CommandLine, RefusesBadRequestsAndOverwritesOnlyWhenTold) {
  const TemporaryDirectory directory;
  directory.write("run.jsonl", serialize_run(makeSyntheticRun({})));
  directory.write("old.svg", "mine");
  for (const auto& [arguments, cause] :
       {std::array{"run.jsonl --export old.svg", "--overwrite"},
        {"run.jsonl --export a.gif", "gif"},
        {"run.jsonl --export a.csv", "points"},
        {"run.jsonl --export a.png --view pie", "pie"},
        {"run.jsonl --export a.png --problem sgemv", "DGEMM"},
        {"run.jsonl --export a.png --unit ns", "means nothing for DGEMM"},
        {"run.jsonl --export a.png --at 64", "no timeline"},
        {"--recording none --export a.png", "reference"},
        {"run.jsonl --export a.png --size 0x9", "--size"},
        {"none.jsonl --export a.png", "none.jsonl"},
        {"run.jsonl --export a.png --hide fpga", "GPU always, pinned"},
        {"run.jsonl --export a.png --label a --label b", "2 labels for 1 run"},
        {"run.jsonl --export a.png --x-range 9..1", "--x-range"},
        {"run.jsonl --export a.png --view points --y-range 1..9", "a table has no"},
        {"run.jsonl --screenshot a.png --no-title", "needs --export"},
        {"--frobnicate", "frobnicate"}}) {
    const ProcessResult finished = runGui(directory, arguments);
    EXPECT_EQ(finished.status, 2) << arguments;
    EXPECT_THAT(finished.err, Says(cause));
  }
  EXPECT_EQ(read_text(directory / "old.svg"), "mine");
  EXPECT_EQ(runGui(directory, "run.jsonl --export old.svg --overwrite").status, 0);
  EXPECT_THAT(read_text(directory / "old.svg"), Says("<svg"));
}

TEST(ExportFiles, NeverReplaceMeasurements) {
  const TemporaryDirectory directory;
  const std::string original = read_text(BREAKEVEN_TEST_DATA "/coarse-step.csv");
  const std::string input = directory.write("in.csv", original);
  EXPECT_EQ(
      shell_in(directory, "breakeven-gui in.csv --view points --export in.csv --overwrite").status,
      2);
  EXPECT_EQ(read_text(input), original);
}

TEST(ExportFiles, OnePathForTwoOutputsIsRefused) {
  EXPECT_THAT(shell_in({}, "breakeven-gui --export a.pdf --report ./a.pdf").err,
              Says("two outputs"));
}

}  // namespace
}  // namespace breakeven::test
