#include "core/model/shape.hpp"

#include <format>

#include "core/planning/size_grid.hpp"
#include "tests/core/property.hpp"
#include "tests/support/error_message.hpp"

namespace breakeven::test {
namespace {

Shape any_shape() {
  return Shape(std::format("{}d/{}+{},d-{},{}", any_from(1, 20), any_from(1, 4), any_from(0, 9),
                           any_from(0, 3), any_from(1, 5000)));
}

TEST(Shape, EqualFormulasShareOneSpelling) {
  EXPECT_EQ(Shape(" 16 * D , d*16,  1+d*d/2 ,4d/2-3, 2*16").text(), "16d,16d,d^2/2+1,2d-3,32");
}

TEST(Shape, SizeIsTheLargestDimensionThatVaries) {
  EXPECT_THAT(Shape("32,d,32").dims(5), ElementsAre(32, 5, 32));
  EXPECT_THAT(Shape("16d,16d,d").dims(48), ElementsAre(48, 48, 3));
  EXPECT_EQ(Shape("16d,d").size_at_least(33), 48);
  EXPECT_EQ(Shape("16d,d").size_at_most(15), std::nullopt);
  EXPECT_EQ(Shape("d,d/4").size_at_least(1), 4);
  EXPECT_EQ(Shape("3000,200,64").size_at_least(1), 3000);
  EXPECT_EQ(Shape("d^3,d").size_at_least(2'147'000'000), std::nullopt);
}

TEST(Shape, BadFormulasNameTheCause) {
  for (const auto& [text, cause] : {std::pair{"n,n", "cannot go on with 'n'"},
                                    {"d,", "ends too early"},
                                    {"100-d", "shrink"},
                                    {"d/0", "divides by zero"},
                                    {"0,d", "at least 1"},
                                    {"d^4", "highest power"},
                                    {"99999999999999999999d", "must not pass"},
                                    {"1 000", "two numbers"},
                                    {"1.5d", "'.5d'"}}) {
    EXPECT_THAT(get_input_error_message([text = text] { return Shape(text); }), HasSubstr(cause))
        << text;
  }
}

TEST(Shape, ItsTextReadsBackAndItsSizesAgreeWithItsDimensions) {
  check_property([] {
    const Shape shape = any_shape();
    const std::int64_t requested_size = any_from(1, 100000);
    const std::int64_t size = shape.size_at_least(requested_size).value();
    const Dims dims = Shape(shape.text()).dims(size);
    RC_ASSERT(std::max(dims[0], dims[1]) == size);
    RC_ASSERT(std::min(dims[0], dims[1]) >= 1);
    RC_ASSERT(shape.size_at_most(size - 1).value_or(0) < requested_size);
  });
}

TEST(SizeGrid, ASearchedRangeHasThreeSizesPerOctaveAndBothEnds) {
  EXPECT_THAT(compute_size_grid(Shape("d,d"), parse_sizes("30..250")),
              ElementsAre(30, 32, 40, 51, 64, 81, 102, 128, 161, 203, 250));
  EXPECT_THAT(compute_size_grid(Shape("16d,d"), parse_sizes("1..100")),
              ElementsAre(16, 32, 48, 64, 80, 96));
}

TEST(SizeGrid, StepsAndListsAreExact) {
  EXPECT_THAT(compute_size_grid(Shape("d,d"), {.low = 3, .high = 14, .step = 5}),
              ElementsAre(3, 8, 13));
  EXPECT_THAT(compute_size_grid(Shape("16d,d"), {.low = 1, .high = 50, .step = 1}),
              ElementsAre(16, 32, 48));
  EXPECT_THAT(compute_size_grid(Shape("16d,d"), parse_sizes("100,16,16")), ElementsAre(16, 96));
}

TEST(SizeGrid, ASizeBetweenTwoOthersExistsWheneverTheShapeHasOne) {
  EXPECT_EQ(size_between(Shape("d,d"), 81, 102), 96);
  check_property([] {
    const Shape shape = any_shape();
    const std::int64_t below = shape.size_at_least(any_from(1, 3000)).value();
    const std::int64_t above = shape.size_at_least(below + any_from(1, 60)).value();
    const auto between = size_between(shape, below, above);
    RC_ASSERT(between.has_value() == (shape.size_at_least(below + 1) < above));
    RC_ASSERT(!between ||
              (below < between && between < above && shape.size_at_least(*between) == between));
  });
}

}  // namespace
}  // namespace breakeven::test
