#pragma once

#include <QString>

namespace breakeven::gui {

enum class FileKind { run, plan, lesson };

/// Detects the kind from the contents, even if malformed, so that the matching parser reports the
/// error.
FileKind kindOf(const QString& path);

}  // namespace breakeven::gui
