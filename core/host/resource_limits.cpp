#include "core/host/resource_limits.hpp"

#include <sys/resource.h>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <limits>
#include <string>
#include <vector>

#include "core/model/plan.hpp"

namespace breakeven {
namespace {

namespace fs = std::filesystem;

/// The number that starts the file, or that follows `key` in it.
std::optional<double> number_in(const fs::path& file, std::string_view key = {}) {
  std::ifstream stream(file);
  for (std::string word; !key.empty() && stream >> word && word != key;) {
  }
  double number = 0;
  return stream >> number ? std::optional(number) : std::nullopt;
}

/// This process's v1 and v2 cgroups and all their ancestors, since any of them may set the limit.
std::vector<fs::path> cgroups(const fs::path& root, std::string_view controller) {
  std::vector<fs::path> directories;
  std::ifstream stream(root / "proc/self/cgroup");
  for (std::string line; std::getline(stream, line);) {
    const std::vector<std::string> fields = split(line, ':');
    if (fields.size() < 3) continue;
    if (!fields[1].empty() && !std::ranges::contains(split(fields[1], ','), controller)) continue;
    directories.push_back(root / "sys/fs/cgroup" / fields[1]);
    for (const fs::path& part : fs::path(fields[2]).relative_path()) {
      directories.push_back(directories.back() / part);
    }
  }
  return directories;
}

}  // namespace

std::optional<double> cpu_quota(const fs::path& root) {
  std::optional<double> minimum;
  for (const fs::path& group : cgroups(root, "cpu")) {
    double quota = 0;
    double period = 0;
    if (!(std::ifstream(group / "cpu.max") >> quota >> period)) {
      quota = number_in(group / "cpu.cfs_quota_us").value_or(0);
      period = number_in(group / "cpu.cfs_period_us").value_or(0);
    }
    if (quota > 0 && period > 0)
      minimum = std::min(minimum.value_or(quota / period), quota / period);
  }
  return minimum;
}

double free_host_bytes(const fs::path& root) {
  constexpr double unlimited = std::numeric_limits<double>::infinity();
  double minimum = number_in(root / "proc/meminfo", "MemAvailable:").value_or(unlimited) * 1024;
  const auto headroom = [](const fs::path& group, const char* limit, const char* used,
                           const char* cache) {
    // The inactive page cache counts as used, but is reclaimable.
    return number_in(group / limit).value_or(+unlimited) - number_in(group / used).value_or(0) +
           number_in(group / "memory.stat", cache).value_or(0);
  };
  for (const fs::path& group : cgroups(root, "memory")) {
    minimum = std::min(
        {minimum, headroom(group, "memory.max", "memory.current", "inactive_file"),
         headroom(group, "memory.limit_in_bytes", "memory.usage_in_bytes", "total_inactive_file")});
  }
  return std::clamp(minimum, 0.0, get_free_address_space());
}

double get_free_address_space() {
  rlimit limit{};
  if (getrlimit(RLIMIT_AS, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY) return HUGE_VAL;
  const double used_bytes = 1024 * number_in("/proc/self/status", "VmSize:").value_or(0);
  return std::max(0.0, static_cast<double>(limit.rlim_cur) - used_bytes);
}

}  // namespace breakeven
