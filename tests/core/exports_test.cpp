#include <filesystem>

#include "tests/support/error_message.hpp"
#include "tests/support/process.hpp"

namespace breakeven::test {
namespace {

namespace fs = std::filesystem;

class Exports : public testing::Test {
 protected:
  ProcessResult run_export(const std::string& flags) const {
    return shell_in(directory, "breakeven export " + flags);
  }

  const TemporaryDirectory directory;
  const std::string original = read_text(BREAKEVEN_TEST_DATA "/cpu-gemv.jsonl");
  const std::string input = directory.write("run.jsonl", original);
};

TEST_F(Exports, NeverReplaceMeasurements) {
  fs::create_symlink(input, directory / "link.csv");
  directory.write("other.jsonl", original);
  for (const char* output : {"run.jsonl", "link.csv", "other.jsonl"}) {
    EXPECT_EQ(
        run_export(std::string("run.jsonl --format csv --overwrite --output ") + output).status, 2);
    EXPECT_EQ(read_text(directory / output), original);
  }
}

TEST_F(Exports, FollowASymbolicLinkAndKeepThePermissions) {
  const std::string target = directory.write("target.csv", "old");
  fs::permissions(target, fs::perms::owner_read | fs::perms::owner_write);
  fs::create_symlink(target, directory / "link.csv");
  EXPECT_EQ(run_export("run.jsonl --format csv --overwrite --output link.csv").status, 0);
  EXPECT_TRUE(fs::is_symlink(directory / "link.csv"));
  EXPECT_THAT(read_text(target), HasSubstr("workload,precision"));
  EXPECT_EQ(fs::status(target).permissions(), fs::perms::owner_read | fs::perms::owner_write);
}

TEST_F(Exports, WriteIntoAPipe) {
  EXPECT_THAT(shell_in(directory,
                       "mkfifo pipe && { timeout 20 cat pipe & breakeven export run.jsonl --format "
                       "csv --output pipe; wait; }")
                  .out,
              HasSubstr("workload,precision"));
  EXPECT_TRUE(fs::is_fifo(directory / "pipe"));
}

TEST_F(Exports, ADashIsStdoutOrAnErrorButNeverAFile) {
  EXPECT_THAT(run_export("run.jsonl --format csv --output -").out, HasSubstr("workload,precision"));
  for (const char* command : {"export run.jsonl --format gpu-blob --output -",
                              "run --no-gpu --sizes 4 --output -", "blob --no_gpu -o -"})
    EXPECT_EQ(shell_in(directory, std::string("breakeven ") + command).status, 2) << command;
  EXPECT_FALSE(fs::exists(directory / "-"));
}

TEST_F(Exports, RefuseADirectoryThatContainsAnotherRun) {
  directory.write("out/theirs.csv", read_text(BREAKEVEN_TEST_DATA "/coarse-step.csv"));
  const ProcessResult finished = run_export("run.jsonl --format gpu-blob --overwrite --output out");
  EXPECT_EQ(finished.status, 2);
  EXPECT_THAT(finished.err, HasSubstr("theirs.csv belongs to another run"));
  EXPECT_EQ(std::distance(fs::directory_iterator(directory / "out"), {}), 1);
}

TEST_F(Exports, AFileInPlaceOfADirectoryIsBadInput) {
  EXPECT_EQ(shell_in(directory, "breakeven blob --no_gpu -o run.jsonl").status, 2);
}

}  // namespace
}  // namespace breakeven::test
