#pragma once

#include <sys/types.h>

#include <filesystem>
#include <string>
#include <vector>

namespace breakeven::test {

/// A new folder that is removed with all that it holds.
class TemporaryDirectory {
 public:
  TemporaryDirectory();
  ~TemporaryDirectory();
  TemporaryDirectory(const TemporaryDirectory&) = delete;
  TemporaryDirectory& operator=(const TemporaryDirectory&) = delete;

  std::string operator/(const std::string& name) const { return path_ / name; }
  /// Makes the file, and any folders above it, and returns its path.
  std::string write(const std::string& name, const std::string& text) const;

 private:
  std::filesystem::path path_;
};

struct ProcessResult {
  int status = 0;  ///< The exit status, or minus the signal that ended it.
  std::string out;
  std::string err;
  double seconds = 0;
  double peak_bytes = 0;
};

/// A command line for `sh`, with the programs of this build first on its PATH.
class Process {
 public:
  explicit Process(const std::string& command);

  /// Reaches the program itself if the command starts it with `exec`.
  void signal(int number) const;
  ProcessResult wait();

 private:
  TemporaryDirectory directory_;
  pid_t pid_ = 0;
  double started_;
};

ProcessResult shell(const std::string& command);
std::string read_text(const std::string& path);

/// `shell`, in `directory`.
ProcessResult shell_in(const TemporaryDirectory& directory, const std::string& command);

}  // namespace breakeven::test
