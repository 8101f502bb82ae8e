#include "tests/support/error_message.hpp"
#include "tests/support/process.hpp"

namespace breakeven::test {
namespace {

/// `readelf` with `flags`, on each program and plugin that gets installed.
std::string inspect_binaries(const std::string& flags) {
  return shell(
             "cd $(dirname $(command -v breakeven))/..; for file in bin/breakeven "
             "bin/breakeven-gui lib/breakeven/*.so; do "
             "readelf " +
             flags + " $file; done")
      .out;
}

TEST(Binaries, NeverSearchTheCurrentDirectoryForLibraries) {
  const std::string dynamic_sections = inspect_binaries("--dynamic");
  ASSERT_THAT(dynamic_sections, HasSubstr("[$ORIGIN/../lib/breakeven"));
  EXPECT_THAT(dynamic_sections, testing::Not(testing::ContainsRegex(R"(path: \[([^]]*:)?[^/$])")));
  const TemporaryDirectory directory;
  EXPECT_EQ(shell_in(directory, "touch libcsv.so.3 libcudart.so.13 && breakeven list").status, 0);
}

TEST(Binaries, NeedNoSharedLibstdcxx) {
  if (!BREAKEVEN_STATIC_LIBSTDCXX) GTEST_SKIP() << "BREAKEVEN_STATIC_LIBSTDCXX is off";
  const std::string versions = inspect_binaries("--version-info");
  ASSERT_THAT(versions, HasSubstr("GLIBC_2"));
  EXPECT_FALSE(versions.contains("GLIBCXX"));
  EXPECT_FALSE(versions.contains("CXXABI"));
}

}  // namespace
}  // namespace breakeven::test
