#pragma once

#include <QStringList>

#include "core/model/machine_info.hpp"

namespace breakeven::gui {

/// Where the GUI measures, and with which BLAS libraries. It names programs to execute, so it must
/// come only from user input and the GUI's settings, never from a plan, run or lesson.
struct LaunchConfig {
  QString launcher;       ///< Such as `ssh host`. Empty for the local machine.
  QString command;        ///< Path of `breakeven` on the target machine. Empty to use its PATH.
  QStringList libraries;  ///< BLAS aliases, one run each. Empty for the default.

  bool operator==(const LaunchConfig&) const = default;

  bool remote() const { return !launcher.trimmed().isEmpty(); }
  /// "this machine", or the launcher.
  QString name() const;
  /// The program and arguments that run `breakeven` with `subcommand` on the target machine.
  /// `library` may be empty.
  QStringList commandLine(const QString& subcommand, const QString& library) const;
  /// The entry of `libraries` that resumes a run started with `blas`.
  QString libraryFor(const BlasInfo& blas) const;
};

}  // namespace breakeven::gui
