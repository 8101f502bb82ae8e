
#include <algorithm>
#include <cmath>
#include <format>
#include <limits>
#include <memory>
#include <mutex>

#include "core/host/file_io.hpp"
#include "core/model/error.hpp"
#include "core/util/limits.hpp"
#include "core/workloads/input_file.hpp"
#include "core/workloads/svd3/matrix_generators.hpp"
#include "core/workloads/svd3/svd3.hpp"

namespace breakeven {
namespace {

struct MatrixFile {
  std::filesystem::path path;
  std::filesystem::file_time_type written;
  std::vector<Matrix3> matrices;
  double largest = 0;
};

/// Every size needs the file, so the most recent one is cached until it is modified.
std::shared_ptr<const MatrixFile> matrix_file(std::string_view name) {
  static std::mutex mutex;
  static std::shared_ptr<const MatrixFile> last;
  const std::scoped_lock lock(mutex);
  std::error_code is_gone;
  MatrixFile file{input_file::with_home(name)};
  file.written = std::filesystem::last_write_time(file.path, is_gone);
  // Keep the cache for a pipe, which can be read only once, and for a file deleted during a run.
  if (last && last->path == file.path &&
      (last->written == file.written || !std::filesystem::is_regular_file(file.path, is_gone))) {
    return last;
  }
  const std::string text = read_file(file.path, limits::file_bytes);
  try {
    file.matrices = parse_matrices(text);
  } catch (const InputError& error) {
    throw InputError(std::format("{}: {}", name, error.what()));
  }
  for (const Matrix3& matrix : file.matrices) {
    for (const double entry : matrix) file.largest = std::max(file.largest, std::abs(entry));
  }
  return last = std::make_shared<const MatrixFile>(std::move(file));
}

template <class T>
std::function<Matrix3(std::size_t)> matrix_source(const SizedProblem& task, std::uint64_t seed) {
  const std::string_view name = task.option("input");
  for (const MatrixGenerator& family : matrix_families()) {
    if (family.name == name)
      return [&family, seed](std::size_t i) { return family.member(i, seed); };
  }
  const auto file = matrix_file(name);
  // A singular value can be three times the largest entry.
  if (const double maximum = std::numeric_limits<T>::max() / 4; file->largest > maximum) {
    throw InputError(std::format("{}: an entry of {:.3g} is too large for {}, which allows {:.1e}",
                                 name, file->largest, get_name(task.problem.precision), maximum));
  }
  return [file](std::size_t i) { return file->matrices[i % file->matrices.size()]; };
}

}  // namespace

std::vector<std::string_view> svd3_families() {
  std::vector<std::string_view> names;
  for (const MatrixGenerator& family : matrix_families()) names.push_back(family.name);
  return names;
}

void make_svd3_inputs(const SizedProblem& task, OperandPointers inputs, std::uint64_t seed) {
  dispatch_precision(task.problem.precision, [&]<class T>(T) {
    const auto source = matrix_source<T>(task, seed);
    const Svd3Batch<T> batch = Svd3Storage(task).on<T>(inputs);
    share_matrices(batch.stride, [&](std::size_t first, std::size_t last) {
      for (std::size_t i = first; i < last; ++i) {
        const Matrix3 matrix = source(i);
        for (std::size_t k = 0; k < matrix.size(); ++k)
          const_cast<T&>(batch.entry(i, k)) = static_cast<T>(matrix[k]);
      }
    });
  });
}

}  // namespace breakeven
