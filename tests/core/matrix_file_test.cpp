
#include <format>

#include "tests/support/error_message.hpp"
#include "tests/support/process.hpp"
#include "tests/support/svd3_batch.hpp"

namespace breakeven::test {
namespace {

TEST(MatrixFile, ReadsTheSameHoweverItWasSaved) {
  for (const char* text : {
           "1.5 -2 3 4 5 6 7 8 1e-3",
           "1\n1.5 -2 3 4 5 6 7 8 0.001\n",
           "1 1.5 -2 3 4 5 6 7 8 0.001",
           "1\r1.5 -2 3\r4 5 6\r7 8 .001\r",
           "1\n1.5\n-2\n3\n4\n5\n6\n7\n8\n1.0D-03\n",
           "1,5\n-2\n3\n4\n5\n6\n7\n8\n0,001\n",
           "\uFEFF1.5,-2,3,4,5,6,7,8,1E-3\r\n,,,\r\n\r\n",
           "Gradients, step 12\na;b;c;d;e;f;g;h;i\n1;;;;;;;;\n1,5;-2;3;4;5;6;7;8;0,001\n",
           "\"1,5\",\"-2\",\"3\",\"4\",\"5\",\"6\",\"7\",\"8\",\"0,001\"\n",
           "# 1 2 3\n1,5\t−2\t+3\t4\t5\t6\t7\t8\t0,001 # the last\n",
           "[[1.5, -2., 3.],\n [4., 5., 6.],\n [7., 8., 1.e-03]]\n",
       }) {
    EXPECT_THAT(parse_matrices(text), ElementsAre(Matrix3{1.5, -2, 3, 4, 5, 6, 7, 8, 0.001}))
        << text;
  }
}

TEST(MatrixFile, NamesWhatIsWrong) {
  const std::string row = "1 2 3 4 5 6 7 8 9\n";
  const std::vector<std::pair<std::string, std::string>> cases{
      {"", "no numbers"},
      {"0", "0 entries"},
      {"3\n" + row + row, "the count 3, but holds 2 matrices"},
      {row + "1 2 3", "12 entries"},
      {row + "1 2 3 4 5 6 7 8\n1 " + row, "line 2 has 8 numbers"},
      {"0 " + row + "1 " + row, "line 2 has 10 numbers"},
      {"l 2 3 4 5 6 7 8 9\n" + row, "line 1: 'l' is not"},
      {row + "\nNaN 2 3 4 5 6 7 8 9", "line 3: 'NaN' is not a finite number"},
      {row + "#DIV/0! 2 3 4 5 6 7 8 9", "line 2: '#DIV/0!' is not"},
      {"(1) 2 3 4 5 6 7 8 9", "'(1)' is not"},
      {"1e999 2 3 4 5 6 7 8 9", "'1e999' is not a finite number"},
      {"1.5 1,234 3 4 5 6 7 8 9", "'1,234' has another decimal mark"},
      {std::string("1\0 \0", 4), "UTF-8"}};
  for (const auto& [text, cause] : cases) {
    EXPECT_THAT(get_input_error_message([&text = text] { parse_matrices(text); }),
                HasSubstr(cause));
  }
}

TEST(MatrixFile, IsRepeatedToFillTheBatch) {
  const TemporaryDirectory directory;
  const Svd3Operands<float> operands(
      5, {{"input", directory.write("two.txt", "1 2 3 4 5 6 7 8 9\n0 0 0 0 0 0 0 0 -1")}});
  EXPECT_EQ(operands.entry(3, 8), -1);
  EXPECT_EQ(operands.entry(4, 1), 2);
}

TEST(MatrixFile, IsMeasuredWithoutItsHomeDirectoryBeingRecorded) {
  const TemporaryDirectory home;
  const std::string file = home.write("My Data.txt", "1\n1 2 3 4 5 6 7 8 10\n");
  const ProcessResult run = shell(std::format(
      "HOME={} breakeven run --workload svd3 --impl own --sizes 3 --no-gpu --set 'input={}' "
      "--output {}",
      home / "", file, home / "run.jsonl"));
  EXPECT_EQ(run.status, 0) << run.err;
  EXPECT_THAT(read_text(home / "run.jsonl"), HasSubstr("~/My Data.txt"));
  EXPECT_THAT(read_text(home / "run.jsonl"), ::testing::Not(HasSubstr(home / "")));

  std::filesystem::remove(file);
  EXPECT_EQ(shell("breakeven report " + home / "run.jsonl").status, 0);
}

TEST(MatrixFile, ABadOneIsRefusedBeforeARunIsBegun) {
  const TemporaryDirectory directory;
  for (const auto& [input, cause] : std::vector<std::pair<std::string, std::string>>{
           {directory / "absent.txt", "No such file"},
           {directory.write("short.txt", "1 2 3"), "short.txt: its 3 entries"},
           {directory.write("huge.txt", "1e39 2 3 4 5 6 7 8 9"), "too large for fp32"},
           {"randon", "choose from random"},
           {"FILE", "the path of a file"}}) {
    const ProcessResult run = shell(std::format(
        "breakeven run --workload svd3 --precision fp32 --no-gpu --set input={} --output {}", input,
        directory / "run.jsonl"));
    EXPECT_EQ(run.status, 2);
    EXPECT_THAT(run.err, HasSubstr(cause));
    EXPECT_FALSE(std::filesystem::exists(directory / "run.jsonl"));
  }
}

}  // namespace
}  // namespace breakeven::test
