// Reads and writes PCD and PLY files with PCL. A failure throws a one-line std::runtime_error.
#pragma once

#include <pcl/PCLPointCloud2.h>

#include "examples/common/files.hpp"

namespace examples {

/// Returns whether the extension is .pcd or .ply, in upper or lower case.
bool is_cloud_file(const Path& path);

/// Every field keeps the file's own type.
pcl::PCLPointCloud2 read_cloud(const Path& path);

/// The extension chooses the format.
void write_cloud(const Path& path, const pcl::PCLPointCloud2& cloud);

}  // namespace examples
