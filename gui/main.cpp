#include <QApplication>
#include <QFile>
#include <csignal>
#include <cstdio>

#include "core/model/error.hpp"
#include "gui/runs/worker_process.hpp"
#include "gui/window/application.hpp"

namespace {

int reportError(const std::exception& error, int status) {
  std::fprintf(stderr, "breakeven-gui: %s\n", error.what());
  return status;
}

}  // namespace

int main(int argc, char** argv) {
  using namespace breakeven;
  try {
    QStringList arguments;
    for (int at = 0; at < argc; ++at) arguments.append(QFile::decodeName(argv[at]));
    const gui::CommandLineOptions request = gui::parseRequest(arguments);
    if (!request.help.isEmpty())
      return std::fputs(qUtf8Printable(request.help), stdout) < 0 ? 1 : 0;
    if (request.batch()) qputenv("QT_QPA_PLATFORM", "offscreen");

    qInstallMessageHandler(gui::printQtMessage);

    // Exceeding the file size limit then fails the write, like a full disk, instead of killing the
    // process.
    std::signal(SIGXFSZ, SIG_IGN);
    gui::keepEnvironmentForChildren();
    BenchmarkRunner runner;  // before any thread starts
    QApplication::setStyle("Fusion");
    const QApplication application(argc, argv);
    return gui::launch(runner, request);
  } catch (const InputError& error) {
    return reportError(error, 2);
  } catch (const std::exception& error) {
    return reportError(error, 1);
  }
}
