#include "gui/runs/launch_config.hpp"

#include <QFileInfo>
#include <QProcess>

namespace breakeven::gui {

QString LaunchConfig::name() const { return remote() ? launcher.simplified() : "this machine"; }

QStringList LaunchConfig::commandLine(const QString& subcommand, const QString& library) const {
  QStringList words = QProcess::splitCommand(launcher);
  if (remote()) {
    words << (command.trimmed().isEmpty() ? "breakeven" : command.trimmed());
  } else {
    words << QFileInfo(QFileInfo("/proc/self/exe").symLinkTarget()).path() + "/breakeven";
  }
  words << subcommand;
  if (!library.isEmpty()) words << "--blas" << library;
  return words;
}

QString LaunchConfig::libraryFor(const BlasInfo& blas) const {
  for (const QString& library : libraries) {
    if (QString::fromStdString(blas.library).contains(library, Qt::CaseInsensitive)) return library;
  }
  return libraries.value(0);
}

}  // namespace breakeven::gui
