// How many blocks fit on an empty SM, by NVIDIA's allocation rules.
#pragma once

#include "trace/trace.h"

#include <array>
#include <string_view>

namespace warpsight {

enum class Limiter : std::uint8_t { Warps, Registers, Shared, Blocks };

struct Occupancy {
    static constexpr std::uint32_t unlimited = 0xffffffff;

    std::uint32_t blocksPerSm = 0;
    std::uint64_t blocksPerWave = 0;         ///< On all SMs together.
    Limiter limiter = Limiter::Warps;        ///< The first that binds.
    std::array<std::uint32_t, 4> blocksBy{}; ///< Under each Limiter alone.
    std::uint32_t textbookBlocksPerSm = 0;   ///< Dividing the totals by hand, with no rounding of allocations.
    std::uint32_t registersPerBlock = 0;     ///< As allocated.
    std::uint32_t sharedBytesPerBlock = 0;   ///< As allocated, with the driver's reserve.
};

Occupancy occupancyOf(const Device& device, const Kernel& kernel, const Shape& shape);

/// An SM's warp slots and registers are split evenly among this many partitions, each with a warp scheduler.
std::uint32_t partitionsPerSm(const Device& device);

/// As allocated.
std::uint32_t registersPerWarp(const Kernel& kernel);

/// "warps", "registers", "shared" or "blocks".
std::string_view toString(Limiter limiter);

/// "warp slots", "registers", "shared memory" or "block slots".
std::string_view limiterInWords(Limiter limiter);

/// Why CUDA refuses this launch, with the arithmetic ("33 x 32 = 1056 threads; the limit is 1024"); nothing if legal.
std::optional<std::string> whyIllegal(const Device& device, const Kernel& kernel, const Shape& shape);

} // namespace warpsight
