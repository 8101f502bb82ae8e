#include "tests/gui/support/gui_fixture.hpp"

#include <QComboBox>
#include <QLabel>
#include <QLineEdit>
#include <QMimeData>
#include <QSlider>
#include <QTabBar>
#include <QTest>
#include <QTimer>

#include "core/io/plan_file.hpp"
#include "gui/window/application.hpp"
#include "tests/support/hardware_runs.hpp"

namespace breakeven::test {

void isolateQt(const TemporaryDirectory& home) {
  for (const char* name : {"XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME"}) {
    setenv(name, (home / name).c_str(), 1);
  }
  setenv("XDG_RUNTIME_DIR", (home / "").c_str(), 1);
  setenv("QT_QPA_PLATFORM", "offscreen", 0);
  runner();
  QApplication::setStyle("Fusion");
  QApplication::setAttribute(Qt::AA_DontUseNativeDialogs);
  qInstallMessageHandler(gui::printQtMessage);
}

void waitUntil(const std::function<bool()>& done) {
  QTimer timeoutTimer;
  timeoutTimer.setSingleShot(true);
  timeoutTimer.start(std::chrono::minutes(2));
  while (!done()) {
    if (!timeoutTimer.isActive()) throw std::runtime_error("the window never got there");
    QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
  }
}

void click(const QWidget& parent, const QString& button) {
  auto& widget = named<QAbstractButton>(parent, button);
  QTest::mouseClick(&widget, Qt::LeftButton, {}, QPoint(8, widget.height() / 2));
}

void type(const QWidget& parent, const QString& field, const QString& text) {
  auto& widget = named<QWidget>(parent, field);
  QTest::keySequence(&widget, QKeySequence::SelectAll);
  QTest::keyClick(&widget, Qt::Key_Delete);
  QTest::keyClicks(&widget, text);
}

void pick(const QWidget& parent, const QString& list, const QString& entry) {
  auto& combo = named<QComboBox>(parent, list);
  const int requested = combo.findText(entry, Qt::MatchStartsWith);
  if (requested < 0) throw std::runtime_error("the list has no " + entry.toStdString());
  combo.showPopup();
  QWidget* popup = QApplication::activePopupWidget()->focusWidget();
  QTest::keyClick(popup, Qt::Key_Home);
  for (int step = 0; step < requested; ++step) QTest::keyClick(popup, Qt::Key_Down);
  QTest::keyClick(popup, Qt::Key_Return);
}

void withDialogs(const std::function<void()>& action,
                 const std::vector<std::function<void(QDialog&)>>& answers) {
  std::size_t answered = 0;
  QTimer watch;
  QObject::connect(&watch, &QTimer::timeout, [&] {
    auto* dialog = qobject_cast<QDialog*>(QApplication::activeModalWidget());
    if (dialog != nullptr && answered < answers.size()) answers[answered++](*dialog);
  });
  watch.start(5);
  action();
  if (answered < answers.size()) throw std::runtime_error("a dialog never opened");
}

std::function<void(QDialog&)> choosing(const std::string& path) {
  return [path](QDialog& dialog) {
    dialog.findChild<QLineEdit*>("fileNameEdit")->setText(QString::fromStdString(path));
    QMetaObject::invokeMethod(&dialog, "accept", Qt::QueuedConnection);
  };
}

GuiFixture::GuiFixture(gui::Preferences preferences, const std::string& autosave)
    : bench(runner(), QString::fromStdString(autosave.empty() ? directory / "autosave" : autosave)),
      window(bench, std::move(preferences)) {
  window.resize(1280, 720);
  window.show();
  bench.warmUp();
  waitUntil([this] { return bench.machine().has_value(); });
}

void GuiFixture::press(const QString& keys) {
  window.activateWindow();
  waitUntil([this] { return window.isActiveWindow(); });
  QTest::keySequence(&window, QKeySequence(keys));
}

QAction& GuiFixture::command(const QString& text) const {
  for (QAction* action : window.findChildren<QAction*>()) {
    if (action->text().remove(u'&') == text) return *action;
  }
  throw std::runtime_error("no menu has " + text.toStdString());
}

void GuiFixture::showView(const std::string& name) const {
  auto& tabs = named<QTabBar>(window, "Views");
  const auto index = static_cast<int>(&gui::findView(name) - gui::views().data());
  if (tabs.isTabVisible(index)) {
    QTest::mouseClick(&tabs, Qt::LeftButton, {}, tabs.tabRect(index).center());
  } else {
    command(tabs.tabText(index)).trigger();
  }
  QCoreApplication::processEvents();
}

void GuiFixture::drag(QPointF from, QPointF to, Qt::KeyboardModifiers modifiers) {
  QTest::mousePress(&chart(), Qt::LeftButton, modifiers, from.toPoint());
  QTest::mouseMove(&chart(), to.toPoint());
  QTest::mouseRelease(&chart(), Qt::LeftButton, modifiers, to.toPoint());
}

void GuiFixture::drop(const std::vector<std::string>& paths) {
  QList<QUrl> urls;
  for (const std::string& path : paths) urls.append(QUrl::fromLocalFile(path.c_str()));
  QMimeData data;
  data.setUrls(urls);
  QDragEnterEvent enter({600, 400}, Qt::CopyAction, &data, Qt::LeftButton, {});
  QDropEvent dropped({600, 400}, Qt::CopyAction, &data, Qt::LeftButton, {});
  QApplication::sendEvent(&window, &enter);
  QApplication::sendEvent(&window, &dropped);
  settle();
}

void GuiFixture::open(const Run& run, const std::string& name) {
  window.open({QString::fromStdString(directory.write(name, serialize_run(run)))});
  settle();
}

void GuiFixture::settle() {
  waitUntil([this] { return bench.idle() && window.updatesEnabled(); });
  for (int round = 0; round < 3; ++round) QCoreApplication::processEvents();
}

void GuiFixture::waitForNewRun(const std::function<void()>& cause) {
  const auto before = run() ? run()->header : nullptr;
  cause();
  waitUntil([&] { return run() && run()->header != before && run()->pointCount() > 0; });
}

void GuiFixture::churn(int cycles) {
  auto& slider = named<QSlider>(window, "Reuse slider");
  for (int cycle = 0; cycle < cycles; ++cycle) {
    const auto start = [&] { click(window, "Run"); };
    const auto change = [&] {
      QTest::keyClick(&slider, cycle % 2 == 0 ? Qt::Key_Right : Qt::Key_Left);
    };
    cycle % 3 == 0 ? start() : waitForNewRun(start);
    cycle % 4 == 0 ? waitForNewRun(change) : change();
    if (cycle % 5 == 0) click(window, "Pause");
    click(window, "Stop");
    window.stage().setView(gui::views()[cycle % gui::views().size()]);
    if (cycle % 2 == 0) settle();
    // The advice has a panel of its own in place of the plan's.
    if (window.stage().showsAdvice()) window.stage().setView(gui::views().front());
  }
  waitForNewRun([&] { click(window, "Run"); });
  bench.stop();
  settle();
}

QString GuiFixture::label(const QString& name) const {
  for (const QLabel* label : window.findChildren<QLabel*>(name)) {
    if (label->isVisible()) return label->text();
  }
  return {};
}

gui::RunSnapshotPtr GuiFixture::run() {
  const gui::RunListEntry* shown = bench.runList().shown();
  return shown != nullptr ? shown->snapshot : nullptr;
}

QPointF GuiFixture::mapToPixel(double x, double y) {
  const gui::Frame& frame = chart().pageLayout().frames.at(0);
  return frame.mapToPixel(frame.unitOf(x, y));
}

Plan parsePlan(const std::string& json) { return parse_plan(json); }

}  // namespace breakeven::test
