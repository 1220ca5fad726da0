// What the probes in a twin are given and what they write. app/instrument emits PTX to match these layouts.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace warpsight::raw {

enum class Twin : std::uint8_t {
    Threads, ///< A ThreadRecord for each thread. Given the arguments of Warps, it does as that does, a little slower.
    Warps,   ///< A WarpRecord for each warp, in a launch of any shape.
    Warps1D, ///< At the least cost: a ShortRecord for each warp, in one dimension only and with no entry marks.
    Lines,   ///< As Warps, with the path of each warp in chosen blocks.
};

/// A twin is named as its original, with one of these added.
inline constexpr std::string_view twinMarker = "__warpsight_";
inline constexpr std::array<std::string_view, 4> twinSuffixes = {"__warpsight_threads", "__warpsight_warps",
                                                                 "__warpsight_warps1d", "__warpsight_lines"};

/// Up to this many registers a thread limit no launch on any GPU.
inline constexpr std::uint32_t freeRegisters = 32;

/// A twin's last parameter.
struct ProbeArguments {
    std::uint64_t stamps = 0;
    std::uint64_t marks = 0;         ///< 0 for no entry marks.
    std::uint32_t warpsPerBlock = 0; ///< 0 for ThreadRecords.
    std::uint32_t launch = 0;        ///< Its serial number in the process.
    std::uint64_t paths = 0;         ///< For Twin::Lines.
    /// A PrintBuffer. Only twins that can print declare this last member, which is how the collector knows them.
    std::uint64_t prints = 0;
};

/// Timers step by multiples of 32 ns, so a start can drop five bits and span 137 s in 32.
inline constexpr int startShift = 5;
inline constexpr int endBits = 48;
inline constexpr int smBits = 9;

/// Written once by each group of lanes that exits, so the last group's stands.
struct WarpRecord {
    std::uint32_t start;  ///< %globaltimer >> startShift.
    std::uint32_t cycles; ///< Wraps every two seconds or so.
    std::uint32_t endLow; ///< %globaltimer.
    std::uint32_t place;  ///< From the low bit: %smid (9 bits), %warpid (7), bits 32 to 47 of the end.
};

/// Half the bytes, for the warps that are so short that bytes are their probe's main cost. A longer warp writes
/// `isLong` here and a WarpRecord too. Those are stored backwards, ending where the ShortRecords begin.
struct ShortRecord {
    static constexpr std::uint32_t isLong = 0xffffffff;
    static constexpr int slotBits = 6;
    static constexpr int stepBits = 9;
    static constexpr int cycleBits = 14;

    std::uint32_t endSlot;  ///< From the low bit: %warpid, then 26 bits of the end >> startShift, which span 2.1 s.
    std::uint32_t lengthSm; ///< From the low bit: %smid, the duration >> startShift, the cycles.
};

struct ThreadRecord {
    WarpRecord stamp;
    std::uint32_t blockX;
    std::uint32_t blockYZ;     ///< 16 bits each.
    std::uint32_t threadXYZ;   ///< 11, 11 and 10 bits.
    std::uint32_t entrySmLane; ///< %smid at entry, then %laneid, 16 bits each.
};

constexpr std::uint64_t recordBytes(Twin twin, std::uint64_t blocks, std::uint64_t threadsPerBlock) {
    if (twin == Twin::Threads) return blocks * threadsPerBlock * sizeof(ThreadRecord);
    return blocks * ((threadsPerBlock + 31) / 32) *
           (sizeof(WarpRecord) + (twin == Twin::Warps1D ? sizeof(ShortRecord) : 0));
}

/// For a launch whose recordBytes() start at `buffer`.
constexpr ProbeArguments probeArguments(Twin twin, std::uint64_t buffer, std::uint64_t blocks,
                                        std::uint64_t threadsPerBlock) {
    return {.stamps = buffer + (twin == Twin::Warps1D ? recordBytes(Twin::Warps, blocks, threadsPerBlock) : 0),
            .warpsPerBlock = twin == Twin::Threads ? 0 : static_cast<std::uint32_t>((threadsPerBlock + 31) / 32)};
}

/// Written by a block's first thread into host memory, which outlives a fault.
struct EntryMark {
    std::uint32_t timeLow;
    std::uint32_t place; ///< As WarpRecord::place. Both words are 0 until the block starts.
};

struct PrintRecord {
    std::uint32_t launch;
    std::uint32_t site;
    std::uint64_t time; ///< %globaltimer.
    std::uint64_t block;
    std::uint64_t thread;
    std::array<std::uint8_t, 64> arguments; ///< The start of vprintf's argument buffer.
};

/// Shared by the launches between two drains. Calls past the capacity are only counted.
struct PrintBuffer {
    static constexpr std::uint32_t counters = 1 << 14;
    static constexpr std::uint32_t capacity = 1 << 19;

    std::uint64_t cursor;
    std::uint64_t padding;
    std::array<std::uint64_t, counters> calls; ///< By ProbeArguments::launch % counters.
    std::array<PrintRecord, capacity> records;
};

} // namespace warpsight::raw
