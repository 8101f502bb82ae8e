#include "gui/window/file_kind.hpp"

#include <QFileInfo>
#include <QJsonDocument>
#include <QJsonObject>

#include "core/util/limits.hpp"
#include "gui/runs/run_files.hpp"

namespace breakeven::gui {

FileKind kindOf(const QString& path) {
  const QFileInfo file(path);
  if (file.suffix().toLower() != "json" || file.size() > limits::plan_bytes) return FileKind::run;
  const QByteArray text = QByteArray::fromStdString(readText(path, limits::plan_bytes));
  QJsonParseError error{};
  const QJsonDocument document = QJsonDocument::fromJson(text, &error);
  // A run file has one JSON object per line.
  const bool wholeFirstLine = QJsonDocument::fromJson(text.left(text.indexOf('\n'))).isObject();
  if (error.error == QJsonParseError::GarbageAtEnd && wholeFirstLine) return FileKind::run;
  const auto has = [&](const QString& key) {
    return document.isNull() ? text.contains('"' + key.toUtf8() + '"')
                             : document.object().contains(key);
  };
  return has("steps") || has("title") ? FileKind::lesson : FileKind::plan;
}

}  // namespace breakeven::gui
