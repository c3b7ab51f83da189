// Reads a file of bounded size, and replaces a file only once the new one is whole.
#pragma once

#include <array>
#include <cerrno>
#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>
#include <system_error>

#if __has_include(<unistd.h>)
#include <unistd.h>
#endif

namespace fastgmm::detail {

[[noreturn]] inline void throw_file_error(const char* action, const std::filesystem::path& path,
                                          const std::string& cause) {
  throw std::runtime_error("fastgmm: cannot " + (action + (" '" + path.string())) + "': " + cause);
}

struct FileCloser {
  void operator()(std::FILE* file) const { std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, FileCloser>;

inline std::error_code last_error() { return {errno, std::generic_category()}; }

inline std::string read_file(const std::filesystem::path& path, std::size_t limit) {
  const File file(std::fopen(path.string().c_str(), "rb"));
  if (!file) throw_file_error("load", path, last_error().message());
  const auto require_within_limit = [&](std::uintmax_t size) {
    if (size <= limit) return;
    throw_file_error("load", path, "it is larger than " + std::to_string(limit >> 20U) + " MiB");
  };
  // A pipe or a device has no size until it is read.
  std::error_code has_no_size;
  const std::uintmax_t size = std::filesystem::file_size(path, has_no_size);
  if (!has_no_size) require_within_limit(size);

  std::string bytes;
  std::array<char, 4096> block{};
  while (const std::size_t count = std::fread(block.data(), 1, block.size(), file.get())) {
    require_within_limit(bytes.size() + count);
    bytes.append(block.data(), count);
  }
  if (std::ferror(file.get()) != 0) throw_file_error("load", path, last_error().message());
  return bytes;
}

/// Returns true once the bytes would survive a loss of power.
inline bool write_through(std::FILE* file, std::string_view bytes) {
  if (std::fwrite(bytes.data(), 1, bytes.size(), file) != bytes.size()) return false;
  if (std::fflush(file) != 0) return false;
#if __has_include(<unistd.h>)
  return fsync(fileno(file)) == 0;
#else
  return true;
#endif
}

/// Writes a temporary file beside the target, and renames it. A symbolic link is followed, and an
/// existing file keeps its permissions.
inline void replace_file(const std::filesystem::path& path, std::string_view bytes) {
  namespace fs = std::filesystem;
  std::error_code error;
  const fs::file_status old = fs::status(path, error);
  if (fs::exists(old) && !fs::is_regular_file(old)) {
    throw_file_error("save", path, "it is not a file");
  }
  const fs::path target = fs::weakly_canonical(path, error);
  if (error) throw_file_error("save", path, error.message());

  std::string partial;
  File file;
  // Mode x fails if the name is taken, as it may be by another writer or after a crash.
  for (int attempt = 0; !file; ++attempt) {
    partial = target.string() + ".partial" + std::to_string(attempt);
    file.reset(std::fopen(partial.c_str(), "wbx"));
    if (!file && errno != EEXIST) throw_file_error("save", path, last_error().message());
  }
  // This fails on a file system without permissions, which does no harm.
  std::error_code ignored;
  if (fs::exists(old)) fs::permissions(partial, old.permissions(), ignored);
  if (!write_through(file.get(), bytes)) error = last_error();
  file.reset();
  if (!error) fs::rename(partial, target, error);
  if (!error) return;
  fs::remove(partial, ignored);
  throw_file_error("save", path, error.message());
}

}  // namespace fastgmm::detail
