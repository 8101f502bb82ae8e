#include "tests/gui/matchers.hpp"

int main(int argc, char** argv) {
  const breakeven::test::TemporaryDirectory home;
  setenv("QT_QPA_PLATFORM", "offscreen", 1);
  breakeven::test::isolateQt(home);
  testing::InitGoogleMock(&argc, argv);
  const QApplication application(argc, argv);
  return RUN_ALL_TESTS();
}

// Qt starts threads of its own, to fill large areas and to list folders, and the thread sanitizer
// cannot see their locks. This hides what Qt's libraries do themselves, and nothing of ours.
// NOLINTNEXTLINE(bugprone-reserved-identifier): the sanitizer looks for this name
extern "C" const char* __tsan_default_suppressions() {
  return "called_from_lib:libQt6Core.so\ncalled_from_lib:libQt6Gui.so\n"
         "called_from_lib:libglib-2.0.so\n";
}
