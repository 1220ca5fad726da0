#include "trace/format/stamp_chunk.h"

#include "trace/format/bytes.h"

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

namespace warpsight::format {
namespace {

/// Beside the four states: the same as the last stamp that was not missing, as most lanes of a warp are.
constexpr char repeatCode = 4;

/// Times move in ticks of 32 ns while clock drift adds a little, so the two parts are stored apart.
constexpr int tickBits = 5;
constexpr std::uint64_t halfTick = 1 << (tickBits - 1);
constexpr int rateFractionBits = 20;
constexpr std::uint64_t smMask = 0x7ff;
constexpr std::uint64_t slotMask = 0x7f;
constexpr std::uint64_t cyclesMask = (std::uint64_t{1} << 44) - 1;

enum StampColumn { SmStep, SlotStep, StartTicks, StartRest, LengthTicks, LengthRest, CyclesRest, StampColumnCount };
constexpr std::size_t mostChunkBytes = 64 + stampsPerChunk * (1 + 8 * StampColumnCount);

/// Rows go to and from the planes in batches that stay in the fastest cache.
constexpr std::size_t batchRows = 256;

// All arithmetic is unsigned, so that any stamp survives the trip and no file can cause an overflow.
using Batch = std::array<std::array<std::uint64_t, batchRows>, StampColumnCount>;

std::uint64_t lengthOf(const Stamp& stamp) {
    return static_cast<std::uint64_t>(stamp.endNs) - static_cast<std::uint64_t>(stamp.startNs);
}

std::uint64_t expectedCycles(std::uint64_t lengthNs, std::uint64_t rate) {
    return (lengthNs * rate) >> rateFractionBits;
}

/// Cycles per nanosecond, in fixed point.
std::uint64_t cycleRate(const Chunk<const Stamp>& chunk) {
    std::uint64_t cycles = 0;
    std::uint64_t lengthNs = 1;
    for (const auto piece : chunk) {
        for (const Stamp& stamp : piece) {
            if (stamp.state != Stamp::Complete) continue;
            cycles += stamp.cycles;
            lengthNs += lengthOf(stamp) & cyclesMask;
        }
    }
    const double rate = std::min(static_cast<double>(cycles) / static_cast<double>(lengthNs), 1024.0);
    return static_cast<std::uint64_t>(rate * (1 << rateFractionBits));
}

void splitTicks(std::uint64_t difference, std::uint64_t& ticks, std::uint64_t& rest) {
    const auto nearest = static_cast<std::uint64_t>(static_cast<std::int64_t>(difference + halfTick) >> tickBits);
    ticks = zigzag(nearest);
    rest = zigzag(difference - (nearest << tickBits));
}

std::uint64_t joinTicks(std::uint64_t ticks, std::uint64_t rest) {
    return (unzigzag(ticks) << tickBits) + unzigzag(rest);
}

/// The lowest byte of each of a column's values, then the next, for as many bytes as any value needs.
using Planes = std::vector<std::string>;

void appendToPlanes(std::span<const std::uint64_t> values, std::size_t rowsBefore, Planes& planes) {
    std::uint64_t used = 0;
    for (const std::uint64_t value : values) used |= value;
    while (planes.size() * 8 < static_cast<std::size_t>(std::bit_width(used))) planes.emplace_back(stampsPerChunk, 0);
    for (std::size_t plane = 0; plane < planes.size(); ++plane) {
        char* out = planes[plane].data() + rowsBefore;
        for (const std::uint64_t value : values) *out++ = static_cast<char>(value >> (8 * plane));
    }
}

/// `planes` lie end to end, each of `rows` bytes.
void readFromPlanes(std::string_view planes, std::size_t rows, std::size_t firstRow, std::span<std::uint64_t> values) {
    std::ranges::fill(values, 0);
    for (std::size_t at = firstRow, shift = 0; at < planes.size(); at += rows, shift += 8) {
        const char* in = planes.data() + at;
        for (std::uint64_t& value : values) value |= std::uint64_t{static_cast<std::uint8_t>(*in++)} << shift;
    }
}

} // namespace

std::string packStamps(std::string_view tag, const Chunk<const Stamp>& chunk) {
    const std::uint64_t rate = cycleRate(chunk);
    Batch batch;
    std::array<Planes, StampColumnCount> planes;
    std::size_t rows = 0;
    std::size_t row = 0; // In the batch.
    const auto flush = [&] {
        for (std::size_t column = 0; column < StampColumnCount; ++column)
            appendToPlanes(std::span(batch[column]).first(row), rows, planes[column]);
        rows += std::exchange(row, 0);
    };
    std::string codes(stampsPerChunk, '\0');
    char* code = codes.data();
    Stamp last;
    for (const auto piece : chunk) {
        for (const Stamp& stamp : piece) {
            const bool missing = stamp.state == Stamp::Missing;
            const bool repeated = !missing && stamp == last;
            *code++ = repeated ? repeatCode : static_cast<char>(stamp.state);
            if (missing || repeated) continue;
            batch[SmStep][row] = (stamp.sm - last.sm) & smMask;
            batch[SlotStep][row] = (stamp.slot - last.slot) & slotMask;
            splitTicks(static_cast<std::uint64_t>(stamp.startNs) - static_cast<std::uint64_t>(last.startNs),
                       batch[StartTicks][row], batch[StartRest][row]);
            splitTicks(lengthOf(stamp) - lengthOf(last), batch[LengthTicks][row], batch[LengthRest][row]);
            batch[CyclesRest][row] = zigzag(std::uint64_t{stamp.cycles} - expectedCycles(lengthOf(stamp), rate));
            last = stamp;
            if (++row == batchRows) flush();
        }
    }
    flush();
    codes.resize(code - codes.data());

    std::string header;
    appendFixed(header, codes.size(), 4);
    appendFixed(header, rate, 4);
    std::vector<std::string_view> parts{{}, codes};
    for (const Planes& column : planes) {
        appendFixed(header, column.size(), 1);
        for (const std::string& plane : column) parts.emplace_back(plane.data(), rows);
    }
    parts.front() = header;
    return packSection(tag, parts);
}

void unpackStamps(const Section& section, const Chunk<Stamp>& chunk) {
    if (section.contentSize() > mostChunkBytes) refuseDamaged("a chunk of records is too large");
    const std::string content = section.content();
    ByteReader reader(content);
    std::size_t count = 0;
    for (const auto piece : chunk) count += piece.size();
    if (reader.fixed(4) != count) refuseDamaged("its records do not match its launches");
    const std::uint64_t rate = reader.fixed(4);
    ByteReader widths(reader.take(StampColumnCount));
    const std::string_view codes = reader.take(count);
    std::size_t rows = 0;
    for (const char code : codes) {
        if (static_cast<std::uint8_t>(code) > repeatCode) refuseDamaged("a record has an unknown state");
        rows += code != Stamp::Missing && code != repeatCode;
    }
    std::array<std::string_view, StampColumnCount> planes;
    for (std::string_view& column : planes) {
        const std::size_t width = widths.fixed(1);
        if (width > sizeof(std::uint64_t)) refuseDamaged("a column of records is too wide");
        column = reader.take(width * rows);
    }

    Batch batch;
    const char* nextCode = codes.data();
    std::size_t rowsRead = 0;
    Stamp last;
    for (const auto piece : chunk) {
        for (Stamp& stamp : piece) {
            const auto code = static_cast<std::uint8_t>(*nextCode++);
            if (code == Stamp::Missing) continue;
            if (code != repeatCode) {
                const std::size_t row = rowsRead % batchRows;
                for (std::size_t column = 0; row == 0 && column < StampColumnCount; ++column)
                    readFromPlanes(planes[column], rows, rowsRead,
                                   std::span(batch[column]).first(std::min(batchRows, rows - rowsRead)));
                const std::uint64_t start = last.startNs + joinTicks(batch[StartTicks][row], batch[StartRest][row]);
                const auto length = lengthOf(last) + joinTicks(batch[LengthTicks][row], batch[LengthRest][row]);
                last = {static_cast<Nanos>(start),
                        static_cast<Nanos>(start + length),
                        (expectedCycles(length, rate) + unzigzag(batch[CyclesRest][row])) & cyclesMask,
                        (last.sm + batch[SmStep][row]) & smMask,
                        (last.slot + batch[SlotStep][row]) & slotMask,
                        code & 3U};
                ++rowsRead;
            }
            stamp = last;
        }
    }
}

} // namespace warpsight::format
