#pragma once

#include <string>

namespace breakeven::test {

/// Command prefix for Open MPI that allows oversubscription and running as root. It kills a failed
/// job immediately, without the default grace period of 2 s.
inline std::string crowded_mpirun() {
  return "OMPI_MCA_odls_base_sigkill_timeout=0 OMP_WAIT_POLICY=passive timeout 200 mpirun "
         "--allow-run-as-root --oversubscribe "
         "--bind-to none --mca mpi_yield_when_idle 1 --mca pml ob1 --mca btl self,vader ";
}

inline std::string crowded_mpirun(int ranks) {
  return crowded_mpirun() + "-np " + std::to_string(ranks) + " ";
}

}  // namespace breakeven::test
