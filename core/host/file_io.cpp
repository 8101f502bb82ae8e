#include "core/host/file_io.hpp"

#include <sys/file.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstring>
#include <format>
#include <utility>

#include "core/model/error.hpp"

namespace breakeven {
namespace {

using File = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

File open_file(const std::filesystem::path& path, const char* mode) {
  return {std::fopen(path.c_str(), mode), std::fclose};
}

/// Formats the current `errno` as an error message.
std::string format_io_error(std::string_view verb, const std::filesystem::path& path) {
  return std::format("cannot {} {}: {}", verb, path.string(), std::strerror(errno));
}

bool write_all(std::FILE* file, std::string_view text) {
  return std::fwrite(text.data(), 1, text.size(), file) == text.size() && std::fflush(file) == 0;
}

}  // namespace

std::string read_file(const std::filesystem::path& path, std::int64_t max_bytes) {
  const auto too_large = [&] {
    return InputError(
        std::format("{} is larger than the limit of {} MiB", path.string(), max_bytes >> 20));
  };
  const File file = open_file(path, "rbe");
  if (!file) throw InputError(format_io_error("read", path));
  std::error_code has_no_size;
  if (std::cmp_greater(std::filesystem::file_size(path, has_no_size), max_bytes) && !has_no_size)
    throw too_large();

  std::string text;
  std::array<char, 1 << 16> chunk{};
  while (const std::size_t count = std::fread(chunk.data(), 1, chunk.size(), file.get())) {
    text.append(chunk.data(), count);
    if (std::ssize(text) > max_bytes) throw too_large();
  }
  if (std::ferror(file.get()) != 0) throw InputError(format_io_error("read", path));
  return text;
}

void replace_file(const std::filesystem::path& path, std::string_view text) {
  namespace fs = std::filesystem;
  std::error_code ignored;
  const fs::file_status status = fs::status(path, ignored);
  // Write in place, because renaming would replace a device, a pipe or a dangling symbolic link.
  if (fs::is_other(status) || (!fs::exists(status) && fs::is_symlink(path, ignored))) {
    const File file = open_file(path, "wbe");
    if (!file || !write_all(file.get(), text))
      throw MeasurementError(format_io_error("write", path));
    return;
  }
  const fs::path target = fs::exists(status) ? fs::canonical(path, ignored) : path;
  const fs::path draft = std::format("{}.{}.part", target.string(), getpid());
  const File file = open_file(draft, "wbe");
  if (file && fs::exists(status)) fs::permissions(draft, status.permissions(), ignored);
  if (!file || !write_all(file.get(), text) || fsync(fileno(file.get())) != 0 ||
      std::rename(draft.c_str(), target.c_str()) != 0) {
    const std::string message = format_io_error("write", path);
    std::remove(draft.c_str());
    throw MeasurementError(message);
  }
}

std::string read_file_prefix(const std::filesystem::path& path, std::size_t max_bytes) {
  std::error_code ignored;
  const File file = std::filesystem::is_regular_file(path, ignored) ? open_file(path, "rbe")
                                                                    : File(nullptr, std::fclose);
  std::string text(max_bytes, '\0');
  text.resize(file ? std::fread(text.data(), 1, max_bytes, file.get()) : 0);
  return text;
}

AppendFile::AppendFile(std::filesystem::path path, Open how)
    : path_(std::move(path)), file_(open_file(path_, how == Open::create ? "abe" : "r+be")) {
  if (!file_) throw InputError(format_io_error("write", path_));
  // Some network file systems do not support locks, so only EWOULDBLOCK is an error.
  if (flock(fileno(file_.get()), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    throw InputError(std::format("another process is writing {}", path_.string()));
  }
  std::setvbuf(file_.get(), nullptr, _IONBF, 0);
  std::fseek(file_.get(), 0, SEEK_END);
  if (how == Open::create && std::ftell(file_.get()) > 0) {
    throw InputError(std::format("{} exists already; choose another name, resume it or remove it",
                                 path_.string()));
  }
}

void AppendFile::truncate(std::size_t bytes) {
  if (ftruncate(fileno(file_.get()), static_cast<off_t>(bytes)) != 0)
    throw MeasurementError(format_io_error("write", path_));
  std::fseek(file_.get(), 0, SEEK_END);
}

void AppendFile::append(std::string_view text) {
  if (!write_all(file_.get(), text)) throw MeasurementError(format_io_error("write", path_));
}

}  // namespace breakeven
