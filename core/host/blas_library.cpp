#include "core/host/blas_library.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <filesystem>
#include <format>

#include "core/host/affinity.hpp"
#include "core/host/openblas_kernel.hpp"
#include "core/host/resource_limits.hpp"
#include "core/model/plan.hpp"
#include "core/util/limits.hpp"
#include "core/util/strings.hpp"

namespace breakeven {
namespace {

constexpr const char* default_openblas_file = "libopenblas.so.0";

[[noreturn]] void refuse_wide_integers(const std::string& file) {
  throw InputError(std::format("{} takes 64-bit integers; name its 32-bit build", file));
}

/// OpenBLAS maps 128 MiB per thread in addition to its stack, and retries forever if that fails.
int count_affordable_threads() {
  constexpr double bytes_per_thread = 160 << 20;
  return static_cast<int>(
      std::min<double>(get_free_address_space() / bytes_per_thread, limits::threads));
}

/// Sets an environment variable for the lifetime of this object.
class ScopedVariable {
 public:
  ScopedVariable(const char* name, const std::string& value) : name_(name) {
    if (const char* previous = std::getenv(name)) previous_ = previous;
    setenv(name, value.c_str(), 1);
  }
  ~ScopedVariable() { previous_ ? setenv(name_, previous_->c_str(), 1) : unsetenv(name_); }
  ScopedVariable(const ScopedVariable&) = delete;
  ScopedVariable& operator=(const ScopedVariable&) = delete;

 private:
  const char* name_;
  std::optional<std::string> previous_;
};

/// On Fedora and its derivatives libopenblas is the serial build, and the threaded builds have
/// other names. Loads the first threaded build, and sets `file` to its name.
std::optional<SharedLibrary> load_threaded_openblas(std::string& file) {
  for (const char* candidate : {default_openblas_file, "libopenblasp.so.0", "libopenblaso.so.0"}) {
    try {
      SharedLibrary library(candidate);
      auto* get_parallel = library.find<int()>("openblas_get_parallel");
      if (get_parallel != nullptr && get_parallel() != 0) {
        file = candidate;
        return library;
      }
      library.unload();
    } catch (const MeasurementError&) {
      continue;
    }
  }
  return std::nullopt;
}

}  // namespace

std::span<const BlasAlias> known_blas_libraries() {
  static constexpr auto all = std::to_array<BlasAlias>({
      {"openblas", default_openblas_file},
      {"mkl", "libmkl_rt.so"},
      {"blis", "libblis.so.4"},
      {"flexiblas", "libflexiblas.so.3"},
  });
  return all;
}

BlasLibrary::BlasLibrary(const std::string& name, int usable_cores) {
  const int affordable_threads = count_affordable_threads() - 1;
  if (affordable_threads < 1)
    throw MeasurementError(
        "the limit on address space leaves no room for the BLAS library; raise ulimit -v");
  // OpenBLAS starts a thread for each core as it loads.
  std::optional<ScopedVariable> thread_limit;
  if (affordable_threads < CPU_COUNT(&get_initial_affinity()))
    thread_limit.emplace("OPENBLAS_NUM_THREADS",
                         std::to_string(std::max(1, affordable_threads / 2)));
  load(name, usable_cores);
  restore_initial_affinity();
}

void BlasLibrary::load(const std::string& name, int usable_cores) {
  const std::string short_name = name.empty() ? "openblas" : trim_and_lowercase(name);
  std::string file = name;
  for (const BlasAlias& known : known_blas_libraries()) {
    if (known.name == short_name) file = known.file;
  }
  try {
    if (short_name == "openblas") library_ = load_threaded_openblas(file);
    if (!library_) library_.emplace(file);
  } catch (const MeasurementError& error) {
    if (name.empty())
      throw MeasurementError(
          std::format("cannot load OpenBLAS ({}); install libopenblas0", error.what()));
    throw InputError(std::format("cannot load the BLAS library: {}", error.what()));
  }
  const auto has = [this](const char* symbol) { return library_->find<void()>(symbol) != nullptr; };
  if (!has("cblas_dgemm") && !has("cblas_sgemm") && !has("cblas_dgemv") && !has("cblas_sgemv")) {
    throw InputError(std::format("{} is not a CBLAS library: it has no cblas_dgemm", file));
  }
  // Test for FlexiBLAS first, because it also exports the symbols of the other libraries.
  if (has("flexiblas_get_version")) {
    initialize_flexiblas();
  } else if (has("openblas_get_config")) {
    initialize_openblas(file);
  } else if (has("MKL_Get_Version_String")) {
    initialize_mkl();
  } else if (has("bli_info_get_version_str")) {
    initialize_blis(file, usable_cores);
  } else {
    info_.library = std::filesystem::path(file).filename();
    return;
  }
  // A library's default thread count respects environment variables, but not a cgroup quota.
  started_thread_count_ = std::clamp(get_threads_(), 1, usable_cores);
  use_threads(started_thread_count_);
  info_.threads = threads_;
}

void BlasLibrary::initialize_flexiblas() {
  std::array<int, 3> version{};
  std::array<char, 64> backend{};
  library_->require<void(int*, int*, int*)>("flexiblas_get_version")(&version[0], &version[1],
                                                                     &version[2]);
  library_->require<int(char*, std::size_t)>("flexiblas_current_backend")(backend.data(),
                                                                          backend.size() - 1);
  info_ = {.library = "FlexiBLAS",
           .version = join(version, "."),
           .kernel = std::filesystem::path(backend.data()).filename()};
  set_threads_ = library_->require<void(int)>("flexiblas_set_num_threads");
  get_threads_ = library_->require<int()>("flexiblas_get_num_threads");
}

void BlasLibrary::initialize_mkl() {
  // Override the environment: use 32-bit integers and exactly the requested number of threads.
  if (auto* set_interface = library_->find<int(int)>("MKL_Set_Interface_Layer")) set_interface(0);
  set_threads_ = library_->require<void(int)>("MKL_Set_Num_Threads");
  get_threads_ = library_->require<int()>("MKL_Get_Max_Threads");
  const int default_thread_count = get_threads_();
  library_->require<void(int)>("MKL_Set_Dynamic")(0);
  set_threads_(default_thread_count);

  std::array<char, 256> text{};
  library_->require<void(char*, int)>("MKL_Get_Version_String")(text.data(),
                                                                static_cast<int>(text.size() - 1));
  const std::vector<std::string> words = split(text.data(), ' ');
  const auto marker = std::find(words.begin(), words.end() - 1, "Version");
  info_ = {.library = "MKL",
           .version = marker + 1 < words.end() ? split(marker[1], '-').front() : ""};
}

void BlasLibrary::initialize_blis(const std::string& file, int usable_cores) {
  if (library_->require<std::int64_t()>("bli_info_get_blas_int_type_size")() == 64)
    refuse_wide_integers(file);
  library_->require<void()>("bli_init")();
  const int architecture = library_->require<int()>("bli_arch_query_id")();
  info_ = {.library = "BLIS",
           .version = library_->require<const char*()>("bli_info_get_version_str")(),
           .kernel = library_->require<const char*(int)>("bli_arch_string")(architecture)};
  set_threads_ = library_->require<void(std::int64_t)>("bli_thread_set_num_threads");
  get_threads_ = library_->require<int()>("bli_thread_get_num_threads");
  // BLIS defaults to one thread, which would bias the comparison toward the GPU.
  if (std::getenv("BLIS_NUM_THREADS") == nullptr && std::getenv("OMP_NUM_THREADS") == nullptr)
    set_threads_(usable_cores);
}

void BlasLibrary::initialize_openblas(const std::string& file) {
  const auto ask = [this](const char* what) {
    return std::string(library_->require<char*()>(what)());
  };
  const std::string picked = ask("openblas_get_corename");
  const auto better = better_kernel(picked, vector_unit());
  if (better && std::getenv("OPENBLAS_CORETYPE") == nullptr) {
    // OpenBLAS reads the variable only as it loads.
    library_->unload();
    const ScopedVariable coretype("OPENBLAS_CORETYPE", std::string(*better));
    library_.emplace(file);
  }
  const std::vector<std::string> config = split(ask("openblas_get_config"), ' ');
  if (std::ranges::contains(config, "USE64BITINT")) refuse_wide_integers(file);
  info_ = {.library = "OpenBLAS",
           .version = config.size() > 1 ? config[1] : "",
           .kernel = ask("openblas_get_corename")};
  if (info_.kernel != picked) info_.default_kernel = picked;
  set_threads_ = library_->require<void(int)>("openblas_set_num_threads");
  get_threads_ = library_->require<int()>("openblas_get_num_threads");
}

void BlasLibrary::use_threads(int count) {
  if (count == threads_) return;
  if (!set_threads_)
    throw PointUnavailableError(SkipCause::unsupported,
                                info_.library + " has no known way to set its threads");
  if (count > started_thread_count_) {
    if (count - started_thread_count_ >= count_affordable_threads()) {
      throw PointUnavailableError(
          SkipCause::memory,
          std::format("the limit on address space leaves no room for {} threads; raise ulimit -v",
                      count));
    }
    started_thread_count_ = count;
  }
  set_threads_(count);
  threads_ = get_threads_();
  if (threads_ != count) {
    throw PointUnavailableError(
        SkipCause::unsupported,
        std::format("{} runs {} threads when asked for {}", info_.library, threads_, count));
  }
}

}  // namespace breakeven
