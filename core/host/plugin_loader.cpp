#include "core/host/plugin_loader.hpp"

#include <filesystem>
#include <format>

namespace breakeven {
namespace {

SharedLibrary load_plugin(std::string_view name, std::string_view toolkit) {
  namespace fs = std::filesystem;
  const fs::path file = fs::read_symlink("/proc/self/exe").parent_path().parent_path() /
                        std::format("lib/breakeven/libbreakeven-{}.so", trim_and_lowercase(name));
  if (!fs::exists(file)) {
    throw MeasurementError(
        std::format("this build has no {} module; install {} and build again", name, toolkit));
  }
  try {
    return SharedLibrary(file);
  } catch (const MeasurementError& error) {
    // The loader's message may contain the plugin's path, which a run must not record.
    const std::string message = error.what();
    throw MeasurementError(std::format(
        "the {0} module does not load ({1}); install the {0} libraries that it was built for", name,
        message.substr(message.rfind('/') + 1)));
  }
}

}  // namespace

SharedLibrary load_cuda_plugin() { return load_plugin("CUDA", "the CUDA toolkit (12 or 13)"); }

SharedLibrary load_mpi_plugin() { return load_plugin("MPI", "Open MPI (libopenmpi-dev)"); }

}  // namespace breakeven
