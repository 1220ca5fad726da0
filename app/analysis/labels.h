// What the views call things.
#pragma once

#include "analysis/trace_index.h"

#include <array>

namespace warpsight {

/// "37", "(3, 2)" or "(3, 2, 1)": as many numbers as the extent has dimensions.
std::string indexLabel(std::uint64_t position, Dim3 extent);

/// "SM 22", after its GPU's number if there are several.
std::string smLabel(const TraceIndex& index, Index row);

/// "hold<<<400, 1024>>>".
std::string launchLabel(const Trace& trace, Index launch);

/// "Default stream" or "Stream 2".
std::string streamLabel(const Trace& trace, Index stream);

std::string trackLabel(const Trace& trace, const Track& track);

/// What a bar on the timeline says. With `hideResult` it does not tell how things ended.
std::string itemLabel(const Trace& trace, const TrackItem& item, bool hideResult = false);

/// A word or two, for a narrow bar.
std::string shortItemLabel(const Trace& trace, const TrackItem& item);

/// Whether the host thread stood still in this call, waiting for the GPU.
bool blocksHost(const Call& call);

/// "line 12", with the file's name if the trace has several; empty if not known.
std::string lineLabel(const Trace& trace, SourceLine line);

/// How the launch ended if not well, as "rejected: cudaErrorInvalidValue"; else empty.
std::string launchTrouble(const Trace& trace, Index launch);

/// "exited with code 0", "timed out".
std::string endingLabel(const Run& run);

/// How a thread gets its index in the whole grid, one line for each dimension in use: "x = 3 × 256 + 17 = 785".
std::vector<std::string> indexSums(const Shape& shape, Index block, Index thread);

/// blockIdx * blockDim + threadIdx, in each dimension.
std::array<std::uint64_t, 3> globalIndex(const Shape& shape, Index block, Index thread);

/// What a viewer must know to read the trace rightly: losses, slowed times, a prediction's rules, a coarse timer.
std::vector<std::string> caveatsOf(const Trace& trace);

} // namespace warpsight
