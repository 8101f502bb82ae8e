
#include <format>

#include "core/analysis/points.hpp"
#include "core/util/units.hpp"
#include "tests/bench/benchmarks.hpp"
#include "tests/bench/reference_loop.hpp"
#include "tests/support/hardware_runs.hpp"
#include "tests/support/packed_system.hpp"

namespace breakeven::bench {
namespace {

void compare_solves(std::int64_t n, const char* uplo, const char* transa) {
  const Run run = test::measured({.workloads = {"tpsv", "trsv"},
                                  .shapes = {std::to_string(n)},
                                  .reuse = {1},
                                  .modes = {TransferMode::resident},
                                  .impls = {Implementation::library, Implementation::own},
                                  .options = {{"uplo", uplo}, {"transa", transa}},
                                  .cpu = false});
  const std::vector<Point> points = test::all_points(run);
  for (const Point& point : points) {
    if (point.check != VerificationStatus::passed) throw std::runtime_error(point.fault);
  }
  const double own = points.at(1).seconds;
  const double over_packed = points[0].seconds / own;
  const double over_full = points.at(2).seconds / own;
  const bool is_largest = n >= 16384;
  score(std::format("{}, {}, {}", n, uplo, transa),
        std::format("{}, {:.0f}x and {:.1f}x", format_seconds(own), over_packed, over_full),
        std::format("{} and {}", format_seconds(points[0].seconds),
                    format_seconds(points[2].seconds)),
        is_largest ? "25x and 1.5x" : "10x",
        is_largest ? over_packed >= 25 && over_full >= 1.5 : over_packed >= 10);
}

}  // namespace

void packed_solve() {
  for (const std::int64_t n : {1024, 3001, 16384}) {
    for (const char* uplo : {"lower", "upper"}) {
      for (const char* transa : {"n", "t"}) compare_solves(n, uplo, transa);
    }
  }
  for (const int n : {1024, 16384}) {
    test::PackedSystem<double> system({}, n, 0.01, 12);
    system.stage(system.b);
    mention(std::format("{}, every tile ill conditioned", n),
            format_seconds(loop_seconds([&system] { system.solve(); })));
  }
}

}  // namespace breakeven::bench
