#pragma once

#include <filesystem>
#include <optional>

namespace breakeven {

// `root` is the directory that contains `proc` and `sys`.

/// The CPU quota of this process's cgroups, in cores, if they set one.
std::optional<double> cpu_quota(const std::filesystem::path& root = "/");

/// The bytes that this process can still allocate without swapping or exceeding a cgroup limit.
double free_host_bytes(const std::filesystem::path& root = "/");

/// The bytes that `ulimit -v` still lets this process map; infinite without a limit.
double get_free_address_space();

}  // namespace breakeven
