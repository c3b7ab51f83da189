// PCD and PLY files, through PCL. Failures are std::runtime_error, in one line.
#pragma once

#include <pcl/PCLPointCloud2.h>

#include "examples/common/files.hpp"

namespace examples {

/// Whether the extension is .pcd or .ply, in any case.
bool is_cloud_file(const Path& path);

/// Every field keeps the file's own type.
pcl::PCLPointCloud2 read_cloud(const Path& path);

/// The extension chooses the format.
void write_cloud(const Path& path, const pcl::PCLPointCloud2& cloud);

}  // namespace examples
