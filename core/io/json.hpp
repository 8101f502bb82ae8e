#pragma once

#include <format>
#include <limits>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "core/model/error.hpp"
#include "core/model/event.hpp"

/// JSON serialization of the model, shared by plan files, run files and reports.
namespace breakeven {

using Json = nlohmann::ordered_json;

/// Throws InputError, also if the nesting depth exceeds `limits::nesting`.
Json parse_json(std::string_view text);
/// Writes a single line if `indent` is negative.
std::string dump_json(const Json& json, int indent = -1);

template <class Enum>
  requires std::is_enum_v<Enum>
void to_json(Json& json, Enum value) {
  json = get_name(value);
}

template <class Enum>
  requires std::is_enum_v<Enum>
void from_json(const Json& json, Enum& value) {
  value = parse_term<Enum>("word", json.get_ref<const std::string&>());
}

/// Parses `text` and returns `read(json)`. Missing keys and wrong types also throw InputError.
template <class Read>
auto read_json(std::string_view text, Read read) {
  try {
    return read(parse_json(text));
  } catch (const Json::exception& error) {
    const std::string_view message = error.what();
    throw InputError(std::string(message.substr(message.find(' ') + 1)));
  }
}

template <class T>
Json or_null(const std::optional<T>& value) {
  return value ? Json(*value) : Json();
}

/// Throws InputError for an out-of-range integer, which nlohmann-json would convert silently.
template <class T>
T member_as(const Json& json, const char* key) {
  const Json& value = json.at(key);
  if constexpr (std::is_integral_v<T> && !std::is_same_v<T, bool>) {
    if (!value.is_number_unsigned() || !std::in_range<T>(value.get<std::uint64_t>())) {
      throw InputError(std::format("'{}' must be a whole number from 0 to {}", key,
                                   std::numeric_limits<T>::max()));
    }
  }
  return value.get<T>();
}

/// Reads the member `key` into `value`. Leaves `value` unchanged if the member is absent or null.
template <class T>
void read_member(const Json& json, const char* key, T& value) {
  if (json.contains(key) && !json[key].is_null()) value = member_as<T>(json, key);
}

template <class T>
void read_member(const Json& json, const char* key, std::optional<T>& value) {
  if (json.contains(key) && !json[key].is_null()) value = member_as<T>(json, key);
}

void to_json(Json& json, const Plan& plan);
void from_json(const Json& json, Plan& plan);
void to_json(Json& json, const MachineInfo& machine);
void from_json(const Json& json, MachineInfo& machine);
void to_json(Json& json, const Provenance& provenance);
void from_json(const Json& json, Provenance& provenance);
void to_json(Json& json, const GpuState& gpu_state);
void from_json(const Json& json, GpuState& gpu_state);
void to_json(Json& json, const Series& series);
void from_json(const Json& json, Series& series);

}  // namespace breakeven
