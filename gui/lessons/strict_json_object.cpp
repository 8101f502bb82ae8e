#include "gui/lessons/strict_json_object.hpp"

#include <QJsonDocument>
#include <array>

#include "core/io/plan_file.hpp"
#include "core/model/error.hpp"

namespace breakeven::gui {
namespace {

[[noreturn]] void refuse(const QString& message) { throw InputError(message.toStdString()); }

}  // namespace

StrictJsonObject::StrictJsonObject(const QJsonValue& value, const QStringList& known)
    : object_(value.toObject()) {
  if (!value.isObject()) refuse("expected an object with the keys " + known.join(", "));
  for (const QString& key : object_.keys()) {
    if (!known.contains(key)) refuse("unknown key '" + key + "'; the keys are " + known.join(", "));
  }
}

StrictJsonObject StrictJsonObject::parse(const std::string& text, const QStringList& known) {
  const QByteArray bytes = QByteArray::fromStdString(text);
  QJsonParseError error{};
  const QJsonDocument document = QJsonDocument::fromJson(bytes, &error);
  if (document.isNull()) {
    refuse(QString("line %1 is not valid JSON: %2")
               .arg(bytes.left(error.offset).count('\n') + 1)
               .arg(error.errorString()));
  }
  return {document.isObject() ? QJsonValue(document.object()) : QJsonValue(), known};
}

QJsonValue StrictJsonObject::value(const QString& key, QJsonValue::Type type) const {
  constexpr std::array kinds{"null", "true or false", "a number", "text", "a list", "an object"};
  if (!has(key)) refuse("'" + key + "' is missing");
  if (!hasType(key, type)) refuse("'" + key + "' must be " + kinds.at(type));
  return object_[key];
}

QString StrictJsonObject::text(const QString& key) const {
  return value(key, QJsonValue::String).toString();
}

std::optional<double> StrictJsonObject::number(const QString& key) const {
  if (!has(key)) return std::nullopt;
  return value(key, QJsonValue::Double).toDouble();
}

std::int64_t StrictJsonObject::count(const QString& key, std::int64_t maximum) const {
  const QString digits = QString::number(value(key, QJsonValue::Double).toDouble(), 'g', 15);
  return parse_count(key.toStdString(), digits.toStdString(), maximum);
}

QJsonArray StrictJsonObject::list(const QString& key) const {
  QJsonArray array = value(key, QJsonValue::Array).toArray();
  if (array.isEmpty()) refuse("'" + key + "' is empty");
  return array;
}

Plan StrictJsonObject::plan(const QString& key) const {
  const QJsonDocument document(value(key, QJsonValue::Object).toObject());
  return parse_plan(document.toJson().toStdString());
}

}  // namespace breakeven::gui
