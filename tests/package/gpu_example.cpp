#include <breakeven/svd3_cuda.hpp>
#include <breakeven/tpsv.hpp>
#include <cmath>
#include <cstdio>

struct Data {
  double matrix[9] = {-2, -1, -1, -2, 0, 0, -2, -2, -2};
  double factors[21] = {};
  double lower[3] = {2, 1, 4};  // [2 0; 1 4]
  double x[2] = {2, 9};
  alignas(8) char workspace[breakeven::tpsv_workspace_bytes(2)] = {};
};

int main() {
  if (int device_count = 0; cudaGetDeviceCount(&device_count) != cudaSuccess || device_count == 0) {
    std::puts("There is no GPU.");
    return 77;
  }
  Data host;
  Data* device_data = nullptr;
  const bool ran =
      cudaMalloc(reinterpret_cast<void**>(&device_data), sizeof host) == cudaSuccess &&
      cudaMemcpy(device_data, &host, sizeof host, cudaMemcpyHostToDevice) == cudaSuccess &&
      breakeven::svd3_async({device_data->matrix, device_data->factors, 1}, nullptr) ==
          cudaSuccess &&
      breakeven::tpsv({}, 2, device_data->lower, device_data->x, 1, device_data->workspace,
                      nullptr) == cudaSuccess &&
      cudaMemcpy(&host, device_data, sizeof host, cudaMemcpyDeviceToHost) == cudaSuccess;
  cudaFree(device_data);

  std::printf("The second singular value is %f, and x is (%g, %g).\n", host.factors[10], host.x[0],
              host.x[1]);
  const bool is_right =
      std::abs(host.factors[10] - 1.567162) < 1e-6 && host.x[0] == 1 && host.x[1] == 2;
  return ran && is_right ? 0 : 1;
}
