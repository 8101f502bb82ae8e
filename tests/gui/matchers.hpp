#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <QString>
#include <ostream>

#include "core/model/error.hpp"
#include "tests/gui/support/gui_fixture.hpp"
#include "tests/gui/support/synthetic_run.hpp"

inline void PrintTo(const QString& text, std::ostream* out) { *out << text.toStdString(); }

namespace breakeven::test {

using namespace gui;

MATCHER_P(Says, words, "") {
  if constexpr (std::is_same_v<std::decay_t<decltype(arg)>, std::string>) {
    return QString::fromStdString(arg).contains(words);
  } else {
    return arg.contains(words);
  }
}

/// Done in a fraction of a second.
inline const std::string tinyPlan = R"({"sizes": "4,8,16,24", "threads": 1})";
/// Takes far longer than any test, in steps that are all short.
inline const std::string endlessPlan = R"({"sizes": "1..20000", "step": 1, "threads": 1})";
/// Small, with every kind of series.
inline const std::string richPlan =
    R"({"workload": ["gemm", "gemv"], "modes": ["once", "always", "resident"],
        "host": ["pinned", "pageable"], "reuse": [1, 8, 64]})";

inline const std::string overlapPlan =
    R"({"modes": ["always", "pipelined"], "host": ["pinned", "pageable"]})";

inline ViewInput makeViewInput(const breakeven::Run& run) {
  return {focusIn(makeSnapshot(run, true), {})};
}

inline std::size_t curvesOfWeight(const Figure& page, Emphasis weight) {
  const std::vector<Curve>& curves = page.panels.at(0).curves;
  return std::ranges::count_if(curves,
                               [=](const Curve& curve) { return curve.pen.weight == weight; });
}

}  // namespace breakeven::test
