#include "examples/common/cloud_files.hpp"

#include <pcl/io/pcd_io.h>
#include <pcl/io/ply_io.h>

#include <cctype>
#include <cerrno>
#include <cstring>
#include <fstream>
#include <stdexcept>
#include <string>

namespace examples {
namespace {

std::string extension(const Path& path) {
  std::string letters = path.extension().string();
  for (char& c : letters) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return letters;
}

int read_pcd(const Path& path, pcl::PCLPointCloud2& cloud) {
  // PCL 1.13 accepts a header without fields, and then crashes on the body.
  pcl::PCDReader reader;
  if (reader.readHeader(path.string(), cloud) < 0 || cloud.fields.empty()) return -1;
  return reader.read(path.string(), cloud);
}

}  // namespace

bool is_cloud_file(const Path& path) {
  return extension(path) == ".pcd" || extension(path) == ".ply";
}

pcl::PCLPointCloud2 read_cloud(const Path& path) {
  if (!std::ifstream(path)) fail("read", path, std::strerror(errno));
  if (std::filesystem::is_directory(path)) fail("read", path, "it is a folder");
  const QuietCodecs quiet;
  pcl::PCLPointCloud2 cloud;
  const int status = extension(path) == ".pcd" ? read_pcd(path, cloud)
                                               : pcl::PLYReader().read(path.string(), cloud);
  if (status < 0) fail("read", path, "it is damaged, or not a cloud that PCL decodes");
  return cloud;
}

void write_cloud(const Path& path, const pcl::PCLPointCloud2& cloud) {
  if (!std::ofstream(path, std::ios::app)) fail("write", path, std::strerror(errno));
  const QuietCodecs quiet;
  const int status = extension(path) == ".pcd" ? pcl::PCDWriter().writeBinary(path.string(), cloud)
                                               : pcl::PLYWriter().writeBinary(path.string(), cloud);
  if (status < 0) fail("write", path, "PCL could not write it");
}

}  // namespace examples
