#include "examples/common/cloud_files.hpp"

#include <pcl/io/pcd_io.h>
#include <pcl/io/ply_io.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <string>

#include "fastgmm/detail/io/excerpt.hpp"

namespace examples {
namespace {

/// Text files need checking, because PCL reads "1,5" as 1, takes a word or a short row as zeros,
/// and drops extra rows.
void require_numbers(const Path& path, const pcl::PCLPointCloud2& cloud, std::streamoff body) {
  std::size_t expected = 0;
  for (const auto& field : cloud.fields) expected += field.count;
  std::ifstream file(path, std::ios::binary);
  file.seekg(body);
  std::size_t row = 0;
  for (std::string line; std::getline(file >> std::ws, line);) {
    ++row;
    std::size_t found = 0;
    char* rest = line.data();
    for (const char* start = nullptr; start != rest; found += start != rest ? 1 : 0) {
      start = rest;
      std::strtod(start, &rest);
    }
    if (found == expected && rest[std::strspn(rest, " \t\r")] == '\0') continue;
    fail("read", path,
         "point " + std::to_string(row) + " is '" + fastgmm::detail::excerpt(line) +
             "', but must be " + std::to_string(expected) + " numbers such as -1.5");
  }
  const std::size_t stated = std::size_t{cloud.width} * cloud.height;
  if (row == stated) return;
  fail("read", path,
       "it has " + std::to_string(row) + " points, but states " + std::to_string(stated));
}

int read_pcd(const Path& path, pcl::PCLPointCloud2& cloud) {
  pcl::PCDReader reader;
  Eigen::Vector4f origin;
  Eigen::Quaternionf orientation;
  int version = 0;
  int encoding = 0;
  unsigned body = 0;
  const int status =
      reader.readHeader(path.string(), cloud, origin, orientation, version, encoding, body);
  // PCL 1.13 accepts a header without fields, and then crashes on the body.
  if (status < 0 || cloud.fields.empty()) return -1;
  constexpr int ascii = 0;
  if (encoding == ascii) require_numbers(path, cloud, body);
  return reader.read(path.string(), cloud);
}

}  // namespace

bool is_cloud_file(const Path& path) {
  return extension_of(path) == ".pcd" || extension_of(path) == ".ply";
}

pcl::PCLPointCloud2 read_cloud(const Path& path) {
  require_readable(path);
  const QuietCodecs quiet;
  pcl::PCLPointCloud2 cloud;
  const int status = extension_of(path) == ".pcd" ? read_pcd(path, cloud)
                                                  : pcl::PLYReader().read(path.string(), cloud);
  if (status < 0) fail("read", path, "it is damaged, or not a cloud that PCL decodes");
  return cloud;
}

void write_cloud(const Path& path, const pcl::PCLPointCloud2& cloud) {
  if (!std::ofstream(path, std::ios::app)) fail("write", path, std::strerror(errno));
  const QuietCodecs quiet;
  const int status = extension_of(path) == ".pcd"
                         ? pcl::PCDWriter().writeBinary(path.string(), cloud)
                         : pcl::PLYWriter().writeBinary(path.string(), cloud);
  if (status < 0) fail("write", path, "PCL could not write it");
}

}  // namespace examples
