#include "core/io/run_file.hpp"

#include <format>

#include "core/io/json.hpp"
#include "core/util/limits.hpp"
#include "core/util/parallel_for.hpp"

namespace breakeven {

// These are found by argument-dependent lookup, so they cannot go in an unnamed namespace.
// NOLINTNEXTLINE(misc-use-anonymous-namespace)
static void to_json(Json& json, const SeriesSamples& reading) {
  json = {{"series", reading.series}, {"samples", reading.samples}};
  if (reading.check != VerificationStatus::unchecked) json["check"] = reading.check;
  if (reading.gpu_state) json["card"] = *reading.gpu_state;
  if (!reading.fault.empty()) json["fault"] = reading.fault;
  if (const auto& split = reading.split)
    json["split"] = {split->upload, split->compute, split->download};
  if (reading.error) json["error"] = *reading.error;
  if (reading.contention > 0) json["contention"] = reading.contention;
  if (reading.uncertainty > 0) json["uncertainty"] = reading.uncertainty;
  for (const auto& [phase, start, end] : reading.timeline)
    json["timeline"].push_back(Json::array({phase, start, end}));
}

namespace {

constexpr std::string_view format_name = "breakeven-run";

double seconds_of(const Json& value) {
  const auto seconds = value.get<double>();
  if (seconds < 0 || seconds > 1e9)
    throw InputError(std::format("{} is not a time in seconds", seconds));
  return seconds;
}

SeriesSamples parse_reading(const Json& json) {
  SeriesSamples reading{.series = member_as<SeriesId>(json, "series")};
  json.at("samples").get_to(reading.samples);
  read_member(json, "check", reading.check);
  read_member(json, "fault", reading.fault);
  read_member(json, "card", reading.gpu_state);
  if (const auto split = json.find("split"); split != json.end()) {
    reading.split = {seconds_of(split->at(0)), seconds_of(split->at(1)), seconds_of(split->at(2))};
  }
  read_member(json, "error", reading.error);
  if (reading.error.value_or(0) < 0) throw InputError("an error cannot be negative");
  for (const auto& [key, value, maximum] :
       {std::tuple{"contention", &reading.contention, 1.0},
        {"uncertainty", &reading.uncertainty, max_uncertainty}}) {
    read_member(json, key, *value);
    if (*value < 0 || *value > maximum)
      throw InputError(std::format("{} must be from 0 to {}, not {}", key, maximum, *value));
  }
  for (const Json& span : json.value("timeline", Json()))
    reading.timeline.push_back(
        {span.at(0).get<Phase>(), seconds_of(span.at(1)), seconds_of(span.at(2))});
  return reading;
}

Json event_json(const Measurement& measurement) {
  return {{"event", "visit"},
          {"size", measurement.size},
          {"pass", measurement.pass},
          {"at", measurement.at},
          {"readings", measurement.readings}};
}

Json event_json(const SkippedPoint& skip) {
  return {{"event", "skip"},
          {"series", skip.series},
          {"size", skip.size},
          {"cause", skip.cause},
          {"reason", skip.reason}};
}

Json event_json(const RunNote& note) { return {{"event", "note"}, {"text", note.text}}; }

Json event_json(const Progress& progress) {
  return {{"event", "progress"},
          {"fraction", progress.fraction},
          {"seconds_left", progress.seconds_left},
          {"stage", progress.stage}};
}

Json event_json(const RunEnd& end) {
  return {{"event", "end"},
          {"outcome", end.outcome},
          {"at", end.at},
          {"reason", end.reason},
          {"gpu_lost", end.gpu_lost}};
}

Event event_from(const Json& json) {
  const auto text = [&json](const char* key) { return json.at(key).get<std::string>(); };
  if (json.contains("format"))
    throw InputError("a second run starts here; split the file, since each holds one run");
  const std::string kind = text("event");
  if (kind == "visit") {
    Measurement measurement{member_as<int>(json, "size"), member_as<int>(json, "pass"),
                            seconds_of(json.at("at"))};
    for (const Json& reading : json.at("readings"))
      measurement.readings.push_back(parse_reading(reading));
    return measurement;
  }
  if (kind == "skip") {
    return SkippedPoint{member_as<SeriesId>(json, "series"), member_as<int>(json, "size"),
                        json.at("cause").get<SkipCause>(), text("reason")};
  }
  if (kind == "note") return RunNote{text("text")};
  if (kind == "progress")
    return Progress{json.at("fraction").get<double>(), json.at("seconds_left").get<double>(),
                    text("stage")};
  if (kind == "end")
    return RunEnd{json.at("outcome").get<Outcome>(), seconds_of(json.at("at")), text("reason"),
                  json.value("gpu_lost", false)};
  throw InputError(std::format("unknown event '{:.80}'", kind));
}

RunHeader header_from(const Json& json) {
  if (!json.is_object() || json.value("format", Json()) != format_name)
    throw InputError("this is not a Breakeven run file");
  if (const int version = member_as<int>(json, "version"); version > run_format_version) {
    throw InputError(std::format(
        "this run file has format version {}, and this Breakeven reads up to {}; update Breakeven",
        version, run_format_version));
  }
  if (std::cmp_greater(json.at("series").size(), limits::series)) {
    throw InputError(std::format("a run has at most {} series", limits::series));
  }
  RunHeader header{.plan = json.at("plan").get<Plan>(), .taken = json.get<Provenance>()};
  read_member(json, "recorded", header.recorded);
  json.at("series").get_to(header.series);
  for (const Series& series : header.series) {
    if (series.origin == DataSource::recorded && !header.recorded)
      throw InputError("a recorded series does not say where it is from");
  }
  return header;
}

/// `text` without a truncated last line.
std::string_view whole_lines(std::string_view text) {
  const std::size_t last = text.rfind('\n') + 1;
  return last == 0 || Json::accept(text.substr(last)) ? text : text.substr(0, last);
}

struct NumberedLine {
  std::size_t number = 0;
  std::string_view text;

  template <class Action>
  auto blamed_for(Action action) const {
    try {
      return action();
    } catch (const InputError& error) {
      throw InputError(std::format("line {}: {}", number, error.what()));
    }
  }
};

/// Removes and returns up to `maximum` non-blank lines from the front of `text`. `number` counts
/// all consumed lines, including blank ones.
std::vector<NumberedLine> take_lines(std::string_view& text, std::size_t& number,
                                     std::size_t maximum) {
  std::vector<NumberedLine> lines;
  while (!text.empty() && lines.size() < maximum) {
    const std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(text.size(), line.size() + 1));
    ++number;
    if (line.find_first_not_of(" \t\r") != std::string_view::npos) lines.push_back({number, line});
  }
  return lines;
}

}  // namespace

std::string serialize_header(const RunHeader& header) {
  Json json{{"format", format_name}, {"version", run_format_version}};
  json.update(Json(header.taken));
  json["recorded"] = or_null(header.recorded);
  json["plan"] = header.plan;
  json["series"] = header.series;
  return dump_json(json) + '\n';
}

std::string serialize_event(const Event& event) {
  return dump_json(std::visit([](const auto& kind) { return event_json(kind); }, event)) + '\n';
}

RunHeader parse_header(std::string_view line) { return read_json(line, header_from); }

Event parse_event(std::string_view line) { return read_json(line, event_from); }

Run parse_run(std::string_view text) {
  constexpr std::size_t lines_at_once = 8192;
  text = whole_lines(text);
  std::size_t number = 0;
  std::vector<NumberedLine> lines = take_lines(text, number, 1);
  if (lines.empty()) throw InputError("the file is empty");
  if (lines[0].text.find(format_name) == std::string_view::npos)
    throw InputError("this is not a Breakeven run file");
  Run run = lines[0].blamed_for([&] { return Run(parse_header(lines[0].text)); });
  while (!text.empty()) {
    lines = take_lines(text, number, lines_at_once);
    std::vector<Event> events(lines.size());
    parallel_for_each_index(lines.size(), [&](std::size_t at) {
      events[at] = lines[at].blamed_for([&] { return parse_event(lines[at].text); });
    });
    for (std::size_t at = 0; at < lines.size(); ++at)
      lines[at].blamed_for([&] { run.add(std::move(events[at])); });
  }
  return run;
}

bool is_truncated_header(std::string_view text) {
  const std::string prefix = std::format(R"({{"format":"{}")", format_name);
  return !text.empty() && !text.contains('\n') &&
         prefix.starts_with(text.substr(0, prefix.size())) && !Json::accept(text);
}

Run read_run(const std::filesystem::path& path) {
  const std::string text = read_file(path, limits::file_bytes);
  try {
    return parse_run(text);
  } catch (const InputError& error) {
    throw InputError(std::format("{}: {}", path.string(), error.what()));
  }
}

std::string serialize_run(const Run& run) {
  std::string text = serialize_header(run.header());
  for (const Event& event : run.events()) text += serialize_event(event);
  return text;
}

RunWriter::RunWriter(const std::filesystem::path& path, const RunHeader& header)
    : file_(path, AppendFile::Open::create) {
  file_.append(serialize_header(header));
}

RunWriter::RunWriter(const std::filesystem::path& path) : file_(path, AppendFile::Open::existing) {
  const std::string text = read_file(path, limits::file_bytes);
  const std::string_view kept = whole_lines(text);
  file_.truncate(kept.size());
  if (!kept.ends_with('\n')) file_.append("\n");
}

void RunWriter::write(const Event& event) {
  if (!std::holds_alternative<Progress>(event)) file_.append(serialize_event(event));
}

}  // namespace breakeven
