#pragma once

#include <QJsonArray>
#include <QJsonObject>
#include <QStringList>
#include <optional>
#include <string>

#include "core/model/plan.hpp"

namespace breakeven::gui {

/// A strictly validated JSON object. Accessors throw an InputError that names the invalid key.
class StrictJsonObject {
 public:
  /// Rejects keys that are not in `known`, to detect misspellings.
  StrictJsonObject(const QJsonValue& value, const QStringList& known);
  static StrictJsonObject parse(const std::string& text, const QStringList& known);

  bool has(const QString& key) const { return object_.contains(key); }
  bool hasType(const QString& key, QJsonValue::Type type) const {
    return object_[key].type() == type;
  }
  QJsonValue value(const QString& key, QJsonValue::Type type) const;
  QString text(const QString& key) const;
  std::optional<double> number(const QString& key) const;
  std::int64_t count(const QString& key, std::int64_t maximum) const;
  /// Requires a non-empty array.
  QJsonArray list(const QString& key) const;
  Plan plan(const QString& key) const;

 private:
  QJsonObject object_;
};

}  // namespace breakeven::gui
