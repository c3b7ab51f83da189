// Counts heap allocations, by replacing operator new.
#pragma once

namespace support {

/// Returns the number of calls of operator new so far.
long allocations();

}  // namespace support
