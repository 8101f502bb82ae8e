// Measuring in other processes: other libraries, other machines, and after the GPU was lost.

#include <netinet/in.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <unistd.h>

#include <QCheckBox>
#include <QDialog>
#include <QLabel>
#include <QScopeGuard>
#include <QTest>
#include <csignal>
#include <format>

#include "gui/dialogs/launch_config_dialog.hpp"
#include "gui/runs/worker_process.hpp"
#include "tests/gui/matchers.hpp"
#include "tests/gui/support/polling.hpp"

namespace breakeven::test {
namespace {

const std::string tinyCpuPlan = R"({"sizes": "4,8,16,24", "threads": 1, "no-gpu": true})";

QString script(const TemporaryDirectory& directory, const std::string& name,
               const std::string& body) {
  const std::string path = directory.write(name, "#!/bin/sh\n" + body + "\n");
  std::filesystem::permissions(path, std::filesystem::perms::owner_all);
  return QString::fromStdString(path);
}

/// Stands for the command at the far end: it prints a banner, and notes its id and its parent's.
QString farCommand(const TemporaryDirectory& directory) {
  return script(directory, "far",
                std::format("printf 'Welcome {{you}}\\nno line feed'; echo $$ >{}; echo $PPID >{}\n"
                            "exec {} \"$@\"",
                            directory / "pid", directory / "parent", programPath("breakeven")));
}

bool isAlive(const std::string& pidFile) {
  try {
    const std::string id = std::to_string(std::stoi(read_text(pidFile)));
    return read_text("/proc/" + id + "/stat").find("(breakeven) ") != std::string::npos &&
           !read_text("/proc/" + id + "/cmdline").empty();
  } catch (const InputError&) {
    return false;  // it ended while we looked
  }
}

int freeLoopbackPort() {
  sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  socklen_t size = sizeof address;
  const int holder = socket(AF_INET, SOCK_STREAM, 0);
  const bool found = bind(holder, reinterpret_cast<sockaddr*>(&address), size) == 0 &&
                     getsockname(holder, reinterpret_cast<sockaddr*>(&address), &size) == 0;
  close(holder);
  if (!found) throw std::runtime_error("no port is free on loopback");
  return ntohs(address.sin_port);
}

/// A real sshd on loopback, with keys, a port and a home of its own.
class OverSsh : public testing::Test {
 protected:
  void SetUp() override {
    if (shell("test -x /usr/sbin/sshd && command -v ssh").status != 0)
      GTEST_SKIP() << "OpenSSH's server and client are not both installed";
    // As root, sshd insists on this empty folder, which its service would have made.
    if (geteuid() == 0) std::filesystem::create_directories("/run/sshd");
    const std::string home = far / "";
    const int port = freeLoopbackPort();
    ASSERT_EQ(shell("cd " + home + " && for key in host user; do " +
                    "ssh-keygen -q -t ed25519 -N '' -f $key; done")
                  .status,
              0);
    far.write("known", std::format("[127.0.0.1]:{} {}", port, read_text(far / "host.pub")));
    far.write("server", std::format("ListenAddress 127.0.0.1:{0}\nHostKey {1}host\nPidFile none\n"
                                    "AuthorizedKeysFile {1}user.pub\nAuthenticationMethods "
                                    "publickey\nStrictModes no\nPermitUserRC no\nSetEnv HOME={1}\n",
                                    port, home));
    far.write("the client",
              std::format("Port {0}\nIdentityFile {1}user\nIdentitiesOnly yes\nIdentityAgent none\n"
                          "UserKnownHostsFile {1}known\nBatchMode yes\n",
                          port, home));
    server.emplace(std::format("exec /usr/sbin/sshd -D -f {0}server -E {0}log", home));
    pollUntil([&] { return !read_text(far / "log").empty(); });
    ASSERT_THAT(read_text(far / "log"), Says("listening on 127.0.0.1"));
    launchConfig = {QString::fromStdString("ssh -F \"" + far / "the client" + "\" 127.0.0.1"),
                    farCommand(far)};
  }

  void TearDown() override {
    if (!server) return;
    server->signal(SIGTERM);
    server->wait();
  }

  TemporaryDirectory far;
  std::optional<Process> server;
  LaunchConfig launchConfig;
};

TEST_F(OverSsh, TheUserSetsALauncherAndGetsAWholeRun) {
  GuiFixture fixture({.plan = parsePlan(tinyPlan), .live = false});
  withDialogs([&] { click(fixture.window, "Measure on"); }, {[&](QDialog& dialog) {
                type(dialog, "Launcher", launchConfig.launcher);
                type(dialog, "Command", launchConfig.command);
                click(dialog, "Use");
              }});
  EXPECT_EQ(fixture.window.preferences().launchConfig, launchConfig);
  EXPECT_THAT(named<QAbstractButton>(fixture.window, "Measure on").text(), Says("ssh -F"));
  click(fixture.window, "Run");
  fixture.settle();
  ASSERT_TRUE(fixture.run()) << fixture.label("noticeText").toStdString();
  EXPECT_TRUE(fixture.run()->complete());
  EXPECT_FALSE(fixture.run()->header->recorded);
  EXPECT_THAT(read_text(far / "log"), Says("Accepted publickey"));
  EXPECT_EQ(fixture.bench.runList().shown()->name, "Run 1 (remote)");
  EXPECT_EQ(pointsIn(onlyRunIn(fixture.bench.autosaveDirectory())), fixture.run()->pointCount());
}

TEST_F(OverSsh, StopEndsTheRemoteProcess) {
  GuiFixture fixture({.plan = parsePlan(endlessPlan), .launchConfig = launchConfig});
  fixture.waitForNewRun([&] { click(fixture.window, "Run"); });
  EXPECT_TRUE(isAlive(far / "pid"));
  click(fixture.window, "Stop");
  fixture.settle();
  pollUntil([&] { return !isAlive(far / "pid"); });
  EXPECT_EQ(fixture.run()->end->outcome, Outcome::interrupted);
}

TEST_F(OverSsh, ADroppedLinkKeepsThePointsAndResumeGoesOn) {
  GuiFixture fixture({.plan = parsePlan(endlessPlan), .launchConfig = launchConfig});
  fixture.waitForNewRun([&] { click(fixture.window, "Run"); });
  const std::size_t arrived = fixture.run()->pointCount();
  kill(std::stoi(read_text(far / "parent")), SIGKILL);  // our sshd's end of this connection
  fixture.settle();
  pollUntil([&] { return !isAlive(far / "pid"); });
  EXPECT_THAT(fixture.label("noticeText"), Says("cut off"));
  const std::size_t kept = fixture.run()->pointCount();
  EXPECT_GE(kept, arrived);
  const std::string file = onlyRunIn(fixture.bench.autosaveDirectory());
  EXPECT_EQ(pointsIn(file), kept);
  EXPECT_THAT(read_text(file), testing::Not(Says("127.0.0.1")));
  click(fixture.window, "Resume");
  waitUntil([&] { return fixture.run()->pointCount() > kept; });
}

TEST(Launcher, AFailureIsExplainedInTheLaunchersOwnWords) {
  const TemporaryDirectory directory;
  const QString header = script(
      directory, "garbled",
      "head -1 " + directory.write("run", serialize_run(makeSyntheticRun({}))) + "; echo '{oops'");
  for (const auto& [launcher, words] : std::vector<std::pair<QString, const char*>>{
           {script(directory, "refuses", "echo '<b>no nodes</b>' >&2; exit 7"),
            "status 7: <b>no nodes</b>"},
           {"no-such-launcher", "Cannot start no-such-launcher"},
           {header, "a line that cannot be used"},
           {QString::fromStdString("true ; touch " + directory / "shell"), "status 0"}}) {
    GuiFixture fixture({.plan = parsePlan(tinyPlan), .launchConfig = {launcher}});
    click(fixture.window, "Run");
    fixture.settle();
    EXPECT_THAT(fixture.label("noticeText"), Says(words));
  }
  EXPECT_FALSE(std::filesystem::exists(directory / "shell"));
}

TEST(Launcher, PauseAndContinueAreLinesAndAChildThatIgnoresStopIsEnded) {
  const TemporaryDirectory directory;
  const QString deaf =
      script(directory, "deaf",
             std::format("head -2 {}; cat >{}; exec sleep 600",
                         directory.write("run", serialize_run(makeSyntheticRun({}))),
                         directory / "heard"));
  GuiFixture fixture({.plan = parsePlan(tinyPlan), .launchConfig = {deaf}});
  fixture.waitForNewRun([&] { click(fixture.window, "Run"); });
  click(fixture.window, "Pause");
  pollUntil([&] { return read_text(directory / "heard").ends_with("}\npause\n"); });
  click(fixture.window, "Resume");
  pollUntil([&] { return read_text(directory / "heard").ends_with("pause\ncontinue\n"); });
  click(fixture.window, "Stop");
  fixture.settle();
  EXPECT_EQ(fixture.run()->end->outcome, Outcome::interrupted);
}

TEST(WorkerProcess, HearsWhenTheWindowUsesTheCoresThatItShares) {
  const TemporaryDirectory directory;
  const QString listener = script(directory, "listener", "cat >" + directory / "heard");
  directory.write("heard", "");
  RunControl runControl;
  const std::jthread feed([&] { streamFrom({{listener}, true}, {}, runControl, {}, {}); });
  const auto stop = qScopeGuard([&] { runControl.stop(); });
  runControl.set_busy(true);
  pollUntil([&] { return read_text(directory / "heard").ends_with("}\nbusy\n"); });
  runControl.set_busy(false);
  pollUntil([&] { return read_text(directory / "heard").ends_with("}\nbusy\nidle\n"); });
}

TEST(Libraries, TheDialogListsThoseThatAreInstalled) {
  LaunchConfigDialog dialog({}, nullptr);
  dialog.show();
  const QLabel& report = *dialog.findChild<QLabel*>("cost");
  pollUntil([&] { return !report.text().startsWith("Asking"); });
  EXPECT_THAT(named<QCheckBox>(dialog, "openblas").text(), Says("OpenBLAS 0."));
  for (const char* name : {"mkl", "blis", "flexiblas"}) {
    EXPECT_EQ(named<QCheckBox>(dialog, name).isEnabled(),
              shell(std::string("breakeven info --blas ") + name).status == 0);
  }
  EXPECT_EQ(dialog.launchConfig(), LaunchConfig{});
}

TEST(Libraries, BlisIsDrawnBesideOpenBlas) {
  if (shell("breakeven info --blas blis").status != 0) GTEST_SKIP() << "BLIS is not installed";
  GuiFixture fixture(
      {.plan = parsePlan(tinyCpuPlan), .launchConfig = {.libraries = {"openblas", "blis"}}});
  for (int round = 0; round < 2; ++round) {
    click(fixture.window, "Run");
    fixture.settle();
    const std::vector<Curve>& curves = fixture.chart().page().panels.at(0).curves;
    ASSERT_EQ(curves.size(), 2U);
    EXPECT_NE(curves[0].pen.color, curves[1].pen.color);
    for (const char* name : {"CPU, 1 thread, OpenBLAS", "CPU, 1 thread, BLIS"}) {
      EXPECT_THAT(fixture.chart().page().legend,
                  testing::Contains(testing::Field(&LegendEntry::name, name)));
    }
  }
  for (const RunListEntry& run : fixture.bench.runList().runs())
    EXPECT_TRUE(run.snapshot->complete());
}

TEST(StickyError, LaterRunsUseAChildToo) {
  const auto pagesOfChildren = [] {
    rusage usage{};
    getrusage(RUSAGE_CHILDREN, &usage);
    return usage.ru_minflt;
  };
  RecordingLibrary recordings;
  for (const bool lost : {false, true}) {
    LocalResources home{runner(), recordings, lost};
    RunDocument record(false);
    RunControl runControl;
    const auto before = pagesOfChildren();
    EventPublisher(record, runControl, [](const RunUpdate&) {
    }).drain(measuring(home, {}, {}, parsePlan(tinyCpuPlan)));
    EXPECT_TRUE(record.snapshot()->complete());
    EXPECT_EQ(pagesOfChildren() > before, lost);
  }
}

#ifdef BREAKEVEN_FAKE_CUDA

/// Measures with a stand-in for CUDA that loses the GPU after so many calls.
std::pair<ProcessResult, breakeven::Run> runLosingTheGpu(const TemporaryDirectory& directory,
                                                         const std::string& window, int calls) {
  ProcessResult finished = shell(std::format(
      "cd {0} && ASAN_OPTIONS=verify_asan_link_order=0 LD_PRELOAD='{1}' NVIDIA_TF32_OVERRIDE=1 "
      "BREAKEVEN_FAKE_CUDA_FAULT='cudaStreamSynchronize 700 {2}' XDG_DATA_HOME={0} {3} {4} "
      "--view points --export points.csv",
      directory / "", BREAKEVEN_FAKE_CUDA, calls, window,
      directory.write("plan.json", R"({"sizes": "1..32", "threads": 1})")));
  return {finished, read_run(onlyRunIn(QString::fromStdString(directory / "breakeven/runs")))};
}

std::size_t lossesIn(const breakeven::Run& run) {
  return std::ranges::count_if(run.events(), [](const Event& event) {
    return std::holds_alternative<RunEnd>(event) && std::get<RunEnd>(event).gpu_lost;
  });
}

TEST(StickyError, TheWindowSaysWhyAndCarriesOnInAChild) {
  // A copy of the window, beside a command that is spared the fault.
  const TemporaryDirectory directory;
  script(directory, "bin/breakeven",
         "BREAKEVEN_FAKE_CUDA_FAULT= exec " + programPath("breakeven") + " \"$@\"");
  std::filesystem::copy(programPath("breakeven-gui"), directory / "bin");
  std::filesystem::create_symlink(programPath("../lib"), directory / "lib");
  const auto [finished, run] = runLosingTheGpu(directory, "bin/breakeven-gui", 150);
  EXPECT_EQ(finished.status, 0) << finished.err;
  EXPECT_THAT(finished.err, Says("a new process carries on"));
  EXPECT_EQ(lossesIn(run), 1U);
  EXPECT_TRUE(std::holds_alternative<Measurement>(run.events().front()));
  EXPECT_EQ(run.end()->outcome, Outcome::complete);
}

TEST(StickyError, OneThatKeepsComingBackEndsTheRun) {
  const TemporaryDirectory directory;
  const auto [finished, run] = runLosingTheGpu(directory, "breakeven-gui", 0);
  EXPECT_EQ(finished.status, 1);
  EXPECT_THAT(finished.err, Says("New processes lost it too"));
  EXPECT_EQ(lossesIn(run), 4U);
}

#endif

TEST(Libraries, ResumingARunMeasuresTheRemainingOnes) {
  GuiFixture fixture(
      {.plan = parsePlan(R"({"no-gpu": true, "threads": 1, "sizes": "1..500", "step": 10})"),
       .live = false,
       .launchConfig = {.libraries = {"openblas", "blis"}}});
  fixture.waitForNewRun([&] { click(fixture.window, "Run"); });
  fixture.bench.stop();
  fixture.settle();
  ASSERT_FALSE(fixture.run()->complete());
  fixture.bench.measureRest();
  fixture.settle();
  ASSERT_EQ(fixture.bench.runList().siblingRuns().size(), 1);
  EXPECT_EQ(fixture.bench.runList().siblingRuns().front()->header->taken.machine.blas.library,
            "BLIS");
  EXPECT_TRUE(fixture.run()->complete());
}

}  // namespace
}  // namespace breakeven::test
