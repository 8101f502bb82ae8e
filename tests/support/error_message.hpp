#pragma once

#include <gmock/gmock.h>

#include <string>

#include "core/model/error.hpp"

namespace breakeven::test {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

/// The message of the InputError that `action` throws.
template <class Action>
std::string get_input_error_message(Action action) {
  try {
    action();
  } catch (const InputError& error) {
    return error.what();
  }
  return "no complaint";
}

}  // namespace breakeven::test
