#include "tests/support/process.hpp"

#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <chrono>
#include <csignal>
#include <format>

#include "core/host/file_io.hpp"
#include "core/util/limits.hpp"

namespace breakeven::test {
namespace {

double seconds_now() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

}  // namespace

TemporaryDirectory::TemporaryDirectory() {
  std::string name = std::filesystem::temp_directory_path() / "breakeven-XXXXXX";
  path_ = mkdtemp(name.data());
}

TemporaryDirectory::~TemporaryDirectory() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

std::string TemporaryDirectory::write(const std::string& name, const std::string& text) const {
  std::filesystem::create_directories((path_ / name).parent_path());
  replace_file(path_ / name, text);
  return path_ / name;
}

Process::Process(const std::string& command) : started_(seconds_now()) {
  const std::filesystem::path programs =
      std::filesystem::read_symlink("/proc/self/exe").parent_path();
  std::array<std::string, 3> words{
      "sh", "-c",
      std::format("PATH='{}':$PATH; exec >'{}' 2>'{}'; {}", programs.string(), directory_ / "out",
                  directory_ / "err", command)};
  std::array<char*, 4> arguments{words[0].data(), words[1].data(), words[2].data(), nullptr};
  posix_spawnp(&pid_, "sh", nullptr, nullptr, arguments.data(), environ);
}

void Process::signal(int number) const { kill(pid_, number); }

ProcessResult Process::wait() {
  int status = 0;
  rusage usage{};
  wait4(pid_, &status, 0, &usage);
  const double seconds = seconds_now() - started_;
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status),
          read_text(directory_ / "out"), read_text(directory_ / "err"), seconds,
          static_cast<double>(usage.ru_maxrss) * 1024};
}

ProcessResult shell(const std::string& command) { return Process(command).wait(); }

std::string read_text(const std::string& path) {
  return std::filesystem::exists(path) ? read_file(path, limits::file_bytes) : "";
}

ProcessResult shell_in(const TemporaryDirectory& directory, const std::string& command) {
  return shell(std::format("cd '{}' && {}", directory / "", command));
}

}  // namespace breakeven::test
