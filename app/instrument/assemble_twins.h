#pragma once

#include "instrument/process.h"
#include "instrument/twins.h"

#include <functional>

namespace warpsight {

/// Assembles the given PTX text with `ptxas -v`.
using Assembler = std::function<Captured(const std::string& ptx)>;

struct AssembledTwins {
    Captured last;                              ///< Fails only if the program's own PTX does.
    std::map<std::string, std::string> dropped; ///< Kernels left without twins, and why.
};

/// Whether device code is whole once assembled, or is linked with other files' as under -rdc.
enum class Linking : std::uint8_t { None, Later };

/// Assembles until no twin has registers that would cost occupancy, and none that fails is left.
AssembledTwins assembleTwins(const TwinWriter& writer, const Assembler& assemble, Linking linking = Linking::None);

} // namespace warpsight
