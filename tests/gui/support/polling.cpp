#include "tests/gui/support/polling.hpp"

#include <QDir>
#include <QTimer>

#include "tests/gui/support/gui_fixture.hpp"

namespace breakeven::test {

void pollUntil(const std::function<bool()>& done) {
  QTimer wake;
  wake.start(10);
  waitUntil(done);
}

std::string programPath(const std::string& name) {
  return QCoreApplication::applicationDirPath().toStdString() + '/' + name;
}

std::string onlyRunIn(const QString& directory) {
  const QFileInfoList files = QDir(directory).entryInfoList({"*.jsonl"});
  return files.size() == 1 ? files.front().filePath().toStdString() : "";
}

std::size_t pointsIn(const std::string& runFile) {
  return gui::makeSnapshot(read_run(runFile), true)->pointCount();
}

}  // namespace breakeven::test
