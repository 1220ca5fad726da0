#include "analysis/occupancy.h"

#include "trace/text.h"

#include <fmt/core.h>

#include <algorithm>

namespace warpsight {
namespace {

constexpr std::uint64_t registerAllocationUnit = 256; // Per warp.

constexpr std::uint64_t roundUpTo(std::uint64_t value, std::uint64_t unit) {
    return (value + unit - 1) / unit * unit;
}

std::uint32_t saturated(std::uint64_t value) {
    return static_cast<std::uint32_t>(std::min<std::uint64_t>(value, Occupancy::unlimited));
}

std::uint32_t timesItFits(std::uint64_t need, std::uint64_t room) {
    return need == 0 ? Occupancy::unlimited : saturated(room / need);
}

/// In floating point, since three 32-bit factors can overflow 64 bits.
double threadsIn(Dim3 block) {
    return static_cast<double>(block.x) * block.y * block.z;
}

/// The hardware admits a block as if its warps filled every partition evenly.
std::uint64_t registersToAdmit(const Device& device, const Kernel& kernel, const Shape& shape) {
    return registersPerWarp(kernel) * roundUpTo(shape.warpsPerBlock(), partitionsPerSm(device));
}

std::uint64_t dynamicSharedLimit(const Device& device, const Kernel& kernel) {
    const std::uint32_t most = std::max(device.sharedBytesPerBlock, device.sharedBytesPerBlockOptIn);
    const std::uint32_t left = most - std::min(most, kernel.staticSharedBytes);
    return kernel.maxDynamicSharedBytes != 0 ? std::min(kernel.maxDynamicSharedBytes, left) : left;
}

std::string productOf(Dim3 extent) {
    if (extent.y == 1 && extent.z == 1) return std::to_string(extent.x);
    return fmt::format("{} x {}{} = {:.0f}", extent.x, extent.y, extent.z == 1 ? "" : fmt::format(" x {}", extent.z),
                       threadsIn(extent));
}

std::optional<std::string> whyTooLong(std::string_view name, Dim3 extent, Dim3 limit) {
    for (const auto& [axis, member] : {std::pair{'x', &Dim3::x}, {'y', &Dim3::y}, {'z', &Dim3::z}})
        if (extent.*member > limit.*member)
            return fmt::format("{}.{} = {}; the limit is {}", name, axis, extent.*member, limit.*member);
    return std::nullopt;
}

} // namespace

std::uint32_t partitionsPerSm(const Device& device) {
    return device.computeMajor == 6 && device.computeMinor == 0 ? 2 : 4;
}

std::uint32_t registersPerWarp(const Kernel& kernel) {
    return saturated(roundUpTo(std::uint64_t{kernel.registers} * lanesPerWarp, registerAllocationUnit));
}

Occupancy occupancyOf(const Device& device, const Kernel& kernel, const Shape& shape) {
    Occupancy result;
    const bool threadsFit = threadsIn(shape.block) >= 1 && threadsIn(shape.block) <= device.threadsPerBlock;
    const std::uint64_t warps = std::max<std::uint64_t>(1, saturated(shape.warpsPerBlock()));
    const std::uint64_t sharedBytes = std::uint64_t{kernel.staticSharedBytes} + saturated(shape.sharedBytes);
    result.registersPerBlock = saturated(warps * registersPerWarp(kernel));
    result.sharedBytesPerBlock =
        saturated(roundUpTo(sharedBytes + device.reservedSharedBytesPerBlock, device.computeMajor >= 8 ? 128 : 256));

    // A warp's registers all lie in one partition, so each partition's remainder is lost.
    const std::uint32_t partitions = partitionsPerSm(device);
    std::uint32_t byRegisters = timesItFits(registersPerWarp(kernel), device.registersPerSm / partitions);
    if (byRegisters != Occupancy::unlimited) byRegisters = timesItFits(warps, std::uint64_t{byRegisters} * partitions);
    if (registersToAdmit(device, kernel, shape) > device.registersPerBlock) byRegisters = 0;

    const bool sharedFits = shape.sharedBytes <= dynamicSharedLimit(device, kernel);
    result.blocksBy = {threadsFit ? timesItFits(warps, device.warpsPerSm) : 0, byRegisters,
                       sharedFits ? timesItFits(result.sharedBytesPerBlock, device.sharedBytesPerSm) : 0,
                       device.blocksPerSm};
    const auto* const least = std::ranges::min_element(result.blocksBy);
    result.blocksPerSm = *least;
    result.blocksPerWave = std::uint64_t{*least} * device.smIds.size();
    result.limiter = static_cast<Limiter>(least - result.blocksBy.data());

    if (result.blocksPerSm > 0) {
        const std::uint64_t threads = shape.block.count();
        result.textbookBlocksPerSm = std::min({timesItFits(threads, std::uint64_t{device.warpsPerSm} * lanesPerWarp),
                                               timesItFits(threads * kernel.registers, device.registersPerSm),
                                               timesItFits(sharedBytes, device.sharedBytesPerSm), device.blocksPerSm});
    }
    return result;
}

std::string_view limiterInWords(Limiter limiter) {
    constexpr std::array<std::string_view, 4> words{"warp slots", "registers", "shared memory", "block slots"};
    return words[static_cast<std::size_t>(limiter)];
}

std::string_view toString(Limiter limiter) {
    constexpr std::array<std::string_view, 4> names{"warps", "registers", "shared", "blocks"};
    return names[static_cast<std::size_t>(limiter)];
}

std::optional<std::string> whyIllegal(const Device& device, const Kernel& kernel, const Shape& shape) {
    if (threadsIn(shape.grid) == 0) return fmt::format("{} blocks; a grid needs at least 1", productOf(shape.grid));
    if (threadsIn(shape.block) == 0) return fmt::format("{} threads; a block needs at least 1", productOf(shape.block));
    if (threadsIn(shape.block) > device.threadsPerBlock)
        return fmt::format("{} threads; the limit is {}", productOf(shape.block), device.threadsPerBlock);
    if (auto why = whyTooLong("blockDim", shape.block, device.maxBlock)) return why;
    if (auto why = whyTooLong("gridDim", shape.grid, device.maxGrid)) return why;
    if (const std::uint64_t need = registersToAdmit(device, kernel, shape); need > device.registersPerBlock)
        return fmt::format("{} threads at {} registers each take {} registers as allocated; the limit is {}",
                           productOf(shape.block), kernel.registers, formatCount(need),
                           formatCount(device.registersPerBlock));
    if (kernel.maxThreadsPerBlock != 0 && shape.block.count() > kernel.maxThreadsPerBlock)
        return fmt::format("{} threads; this kernel's limit is {}", productOf(shape.block), kernel.maxThreadsPerBlock);
    if (const std::uint64_t limit = dynamicSharedLimit(device, kernel); shape.sharedBytes > limit) {
        const bool canAsk =
            shape.sharedBytes <= dynamicSharedLimit(device, {.staticSharedBytes = kernel.staticSharedBytes});
        return fmt::format("{} bytes of dynamic shared memory{}; the limit is {}{}", formatCount(shape.sharedBytes),
                           kernel.staticSharedBytes ? " beside " + formatCount(kernel.staticSharedBytes) + " static"
                                                    : "",
                           formatCount(limit), canAsk ? " until cudaFuncSetAttribute raises it" : "");
    }
    const Dim3 cluster = shape.cluster;
    if (cluster.count() > 1 && device.computeMajor < 9)
        return fmt::format("clusters need compute capability 9.0; this GPU has {}.{}", device.computeMajor,
                           device.computeMinor);
    if (cluster.count() > 1 && (shape.grid.x % cluster.x || shape.grid.y % cluster.y || shape.grid.z % cluster.z))
        return fmt::format("{} blocks do not divide into clusters of {}", productOf(shape.grid), productOf(cluster));
    return std::nullopt;
}

} // namespace warpsight
