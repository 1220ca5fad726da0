// The PTX of the probes; raw/probe.h has the layouts that they write. No probe splits a warp or waits at a barrier.
#pragma once

#include "raw/probe.h"

#include <string>

namespace warpsight {

/// Leaves the flattened blockIdx in %ws_r0 and the flattened threadIdx in %ws_r1. It uses %ws_r2 and %ws_r3.
std::string_view flattenedIndices();

/// The parameter added to a twin.
std::string probeParameter(bool prints);

/// Declares and fills the probes' registers at the start of a twin, and marks the block's entry.
std::string entryProbe(raw::Twin twin, bool prints);

/// Writes the record of the lanes that are about to exit. `elect` came with compute capability 9.0.
std::string exitProbe(raw::Twin twin, bool canElect);

/// Before a call of vprintf, only the time is read: any more would change which thread gets to print first.
std::string printTimeProbe(std::uint32_t site);

/// After the call: records it, with the first `argumentBytes` of the buffer that the operand `arguments` points to.
std::string printProbe(std::uint32_t site, std::string_view arguments, std::size_t argumentBytes);

/// A cloned function gets the probes' registers as further parameters.
struct StatePassing {
    std::string parameters; ///< For the clone's declaration.
    std::string load;       ///< For the start of its body.
    std::string store;      ///< Before a call of it.
    std::string arguments;  ///< For that call.
};
const StatePassing& statePassing();

} // namespace warpsight
