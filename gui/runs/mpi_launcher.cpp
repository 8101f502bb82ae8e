#include "gui/runs/mpi_launcher.hpp"

#include <unistd.h>

#include <QFileInfo>
#include <algorithm>
#include <fstream>

#include "core/model/error.hpp"
#include "core/planning/comm_plan.hpp"

namespace breakeven::gui {
namespace {

/// Maximum ranks times threads per core; more would make a desktop unresponsive.
constexpr int maxCrowding = 16;

// Options are environment variables, since each launcher rejects the others' flags but ignores
// their variables. Open MPI 4 reads OMPI_MCA_*, and Open MPI 5 reads PRTE_MCA_* for placement.

QStringList makeBindingVariables(int threads) {
  const QString policy = QString("slot:PE=%1").arg(threads);
  return {"OMPI_MCA_rmaps_base_mapping_policy=" + policy,
          "PRTE_MCA_rmaps_default_mapping_policy=" + policy};
}

/// Environment variables for an MPI job on the local machine.
QStringList makeLocalVariables(int ranks, int threads, const CpuInfo& cpu) {
  const std::int64_t needed = std::int64_t{ranks} * threads;
  if (needed > std::int64_t{maxCrowding} * cpu.usable_cores) {
    throw InputError(QString("%1 ranks of %2 threads are too many for %3 cores")
                         .arg(ranks)
                         .arg(threads)
                         .arg(cpu.usable_cores)
                         .toStdString());
  }
  int smt = 0;
  std::ifstream("/sys/devices/system/cpu/smt/active") >> smt;
  // Open MPI counts physical cores, and refuses to bind to more than exist.
  QStringList variables = makeBindingVariables(threads);
  if (needed * (smt + 1) > cpu.usable_cores) {
    variables = {"OMPI_MCA_rmaps_base_oversubscribe=1", "OMPI_MCA_hwloc_base_binding_policy=none",
                 "PRTE_MCA_rmaps_default_mapping_policy=slot:oversubscribe",
                 "PRTE_MCA_hwloc_default_binding_policy=none"};
  }
  if (needed > cpu.usable_cores)
    variables << "OMPI_MCA_mpi_yield_when_idle=1" << "OMP_WAIT_POLICY=passive";
  // Allowing root is safe: the ranks have the same privileges as the GUI that starts them.
  if (geteuid() == 0) variables << "OMPI_ALLOW_RUN_AS_ROOT=1" << "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1";
  return variables;
}

}  // namespace

QStringList ranksCommand(const LaunchConfig& launchConfig, const Plan& plan, const CpuInfo& cpu) {
  const int ranks = get_rank_count(plan);
  const int threads = plan.threads.empty() ? 1 : std::ranges::max(plan.threads);
  QStringList words = launchConfig.commandLine("comm", {});
  const QStringList program = words.mid(words.size() - 2) << "--stream";
  words.resize(words.size() - 2);
  const auto launches = [&words](const QString& name) {
    return std::ranges::any_of(
        words, [&name](const QString& word) { return QFileInfo(word).fileName() == name; });
  };
  const QString count = QString::number(ranks);
  if (launches("srun"))
    return words << "-n" << count << "-c" << QString::number(threads) << program;
  if (launches("mpirun") || launches("mpiexec")) return words << "-np" << count << program;
  return words << "env"
               << (launchConfig.remote() ? makeBindingVariables(threads)
                                         : makeLocalVariables(ranks, threads, cpu))
               << "mpirun" << "-np" << count << program;
}

}  // namespace breakeven::gui
