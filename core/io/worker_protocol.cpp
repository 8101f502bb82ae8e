#include "core/io/worker_protocol.hpp"

#include "core/io/json.hpp"
#include "core/io/run_file.hpp"

namespace breakeven {

std::string serialize_request(const WorkerRequest& request) {
  Json json{{"plan", request.plan}};
  if (request.run) json["run"] = serialize_run(*request.run);
  if (request.against) json["against"] = serialize_run(*request.against);
  if (const auto& refinement_range = request.refinement_range) {
    json["closeup"] = {{"series", Series{refinement_range->problem}},
                       {"low", refinement_range->low},
                       {"high", refinement_range->high}};
  }
  return dump_json(json) + '\n';
}

WorkerRequest parse_request(std::string_view line) {
  return read_json(line, [](const Json& json) {
    WorkerRequest request{json.at("plan").get<Plan>()};
    if (json.contains("run")) request.run = parse_run(json["run"].get<std::string>());
    if (json.contains("against")) request.against = parse_run(json["against"].get<std::string>());
    if (const auto refinement_range = json.find("closeup"); refinement_range != json.end()) {
      request.refinement_range = {refinement_range->at("series").get<Series>().problem,
                                  member_as<int>(*refinement_range, "low"),
                                  member_as<int>(*refinement_range, "high")};
    }
    return request;
  });
}

}  // namespace breakeven
