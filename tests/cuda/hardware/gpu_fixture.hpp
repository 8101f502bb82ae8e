#pragma once

#include <gtest/gtest.h>

#include "tests/support/hardware_runs.hpp"

namespace breakeven::test {

// `unified` is left out on purpose: shared GPU hosts may forbid managed memory.
class RealGpu : public ::testing::Test {
 protected:
  void SetUp() override {
    if (const MachineInfo machine = runner().machine(); !machine.gpu)
      GTEST_SKIP() << machine.no_gpu;
  }
};

}  // namespace breakeven::test
