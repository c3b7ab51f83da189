#pragma once

namespace support {

/// The calls of operator new so far.
long allocations();

}  // namespace support
