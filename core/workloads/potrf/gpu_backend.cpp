#include "core/workloads/potrf/gpu_backend.hpp"

#include <string>

#include "core/host/plugin_loader.hpp"
#include "core/model/error.hpp"

namespace breakeven::potrf {

std::shared_ptr<Backend> open_gpu_backend(int device) try {
  std::shared_ptr<Backend> backend;
  load_cuda_plugin().require<void(int, std::shared_ptr<Backend>&)>("breakeven_open_block_backend")(
      device, backend);
  return backend;
} catch (const MeasurementError& error) {
  throw MeasurementError(std::string("no usable GPU: ") + error.what());
}

}  // namespace breakeven::potrf
