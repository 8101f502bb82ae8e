#pragma once

#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <cstdlib>

namespace breakeven::test {

/// Tries `property` on a hundred generated cases, the same ones unless RC_PARAMS says otherwise.
template <class Property>
void check_property(Property property) {
  setenv("RC_PARAMS", "seed=1", 0);
  EXPECT_TRUE(rc::check(property));
}

/// A generated number, both ends included.
inline std::int64_t any_from(std::int64_t low, std::int64_t high) {
  return *rc::gen::resize(100, rc::gen::inRange(low, high + 1));
}

}  // namespace breakeven::test
