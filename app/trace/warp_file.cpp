#include "trace/warp_file.h"

#include "trace/error.h"
#include "trace/files.h"
#include "trace/format/fields.h"
#include "trace/format/metadata.h"
#include "trace/format/stamp_chunk.h"
#include "trace/format/table.h"
#include "trace/parallel.h"
#include "trace/text.h"
#include "trace/validate.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <fstream>

namespace warpsight {
namespace {

using namespace format;

constexpr std::uint64_t maxFileBytes = 400'000'000;
constexpr std::string_view metadataTag = "META";
constexpr std::string_view sizesTag = "SIZE";
constexpr std::string_view printsTag = "PRNT";

struct StampList {
    std::string_view tag;
    std::vector<Stamp> Launch::*list;
};
constexpr std::array stampLists{StampList{"WARP", &Launch::warps}, StampList{"THRD", &Launch::threads}};

void forEachTable(auto& trace, const auto& visit) {
    visit("SRCS", trace.sources);
    visit("KERN", trace.kernels);
    visit("STRM", trace.streams);
    visit("RUNS", trace.runs);
    visit("CALL", trace.calls);
    visit("LNCH", trace.launches);
    visit("XFER", trace.transfers);
    visit("RNGE", trace.ranges);
    visit("OUTP", trace.output);
}

/// The sections of one file, and the memory that is left for reading them.
class Contents {
public:
    explicit Contents(std::string_view bytes) : m_sections(splitSections(bytes)) { m_budget.charge(bytes.size()); }

    Budget& budget() { return m_budget; }

    std::vector<Section> all(std::string_view tag) const {
        std::vector<Section> found;
        for (const Section& section : m_sections)
            if (section.tag == tag) found.push_back(section);
        return found;
    }

    std::optional<Section> only(std::string_view tag) const {
        const std::vector<Section> found = all(tag);
        if (found.size() > 1) refuseDamaged("a section appears twice");
        return found.empty() ? std::nullopt : std::optional(found.front());
    }

    /// Empty if the file has no such section.
    template <class Row>
    std::vector<Row> table(std::string_view tag) {
        const auto section = only(tag);
        if (!section) return {};
        m_budget.charge(section->contentSize());
        const std::string content = section->content();
        return TableReader(content, m_budget).rows<Row>();
    }

private:
    std::vector<Section> m_sections;
    Budget m_budget;
};

void readMetadata(Contents& contents, Trace& trace) {
    const auto section = contents.only(metadataTag);
    if (!section || section->contentSize() > maxMetadataBytes) refuseDamaged("its description is missing or too large");
    contents.budget().charge(section->contentSize(), metadataExpansion);
    decodeMetadata(section->content(), trace);
}

void readPrints(Contents& contents, const std::vector<ListSizes>& sizes, std::vector<Launch>& launches) {
    const auto prints = contents.table<Print>(printsTag);
    contents.budget().charge(prints.size(), sizeof(Print));
    std::span rest(prints);
    for (std::size_t i = 0; i < launches.size(); ++i) {
        if (sizes[i].prints > rest.size()) refuseDamaged("some of its printf records are missing");
        const auto own = rest.first(sizes[i].prints);
        launches[i].prints.assign(own.begin(), own.end());
        rest = rest.subspan(own.size());
    }
}

void readStamps(Contents& contents, const std::vector<ListSizes>& sizes, std::vector<Launch>& launches) {
    std::uint64_t total = 0;
    for (const ListSizes& size : sizes)
        total += std::min(size.warps, maxStamps + 1) + std::min(size.threads, maxStamps + 1);
    if (total > maxStamps)
        throw Error(fmt::format("The trace is too large: the limit is {} of warps and threads.",
                                formatCount(maxStamps, "record")));
    contents.budget().charge(total, sizeof(Stamp));

    // Touching fresh memory is half of the work, so it is shared out too.
    const std::size_t launchesPerShare = launches.size() / (1 + total / (16 * stampsPerChunk));
    forEachShare(launches.size(), launchesPerShare, [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i) {
            launches[i].warps.resize(sizes[i].warps);
            launches[i].threads.resize(sizes[i].threads);
        }
    });
    for (const StampList& kind : stampLists) {
        const std::vector<Section> sections = contents.all(kind.tag);
        const auto chunks = cutIntoChunks(launches, kind.list);
        if (sections.size() != chunks.size()) refuseDamaged("its records do not match its launches");
        forEachInParallel(chunks.size(), [&](std::size_t i) { unpackStamps(sections[i], chunks[i]); });
    }
}

std::string packTable(std::string_view tag, const auto& rows) {
    TableWriter table;
    for (const auto& row : rows) table.add(row);
    return table.pack(tag);
}

/// All sections but the stamps'.
std::vector<std::string> packTables(const Trace& trace) {
    std::vector<std::string> sections{packSection(metadataTag, encodeMetadata(trace))};
    const auto addTable = [&](std::string_view tag, const auto& rows) {
        if (!rows.empty()) sections.push_back(packTable(tag, rows));
    };
    forEachTable(trace, addTable);
    const LineTables lines = joinLines(trace.launches);
    forEachLineTable(lines, addTable);
    TableWriter sizes;
    TableWriter prints;
    for (const Launch& launch : trace.launches) {
        sizes.add(ListSizes{launch.warps.size(), launch.threads.size(), launch.prints.size()});
        for (const Print& print : launch.prints) prints.add(print);
    }
    sections.push_back(sizes.pack(sizesTag));
    sections.push_back(prints.pack(printsTag));
    return sections;
}

} // namespace

std::string encodeTrace(const Trace& trace) {
    std::vector<std::string> sections;
    std::vector<std::pair<std::string_view, Chunk<const Stamp>>> chunks;
    for (const StampList& kind : stampLists)
        for (auto& chunk : cutIntoChunks(trace.launches, kind.list)) chunks.emplace_back(kind.tag, std::move(chunk));
    std::vector<std::string> stamps(chunks.size());
    forEachInParallel(1 + chunks.size(), [&](std::size_t i) {
        if (i == 0)
            sections = packTables(trace);
        else
            stamps[i - 1] = packStamps(chunks[i - 1].first, chunks[i - 1].second);
    });
    std::ranges::move(stamps, std::back_inserter(sections));
    return joinSections(sections);
}

Trace decodeTrace(std::string_view bytes) {
    Contents contents(bytes);
    Trace trace;
    readMetadata(contents, trace);
    const auto readTable = [&]<class Row>(std::string_view tag, std::vector<Row>& rows) {
        rows = contents.table<Row>(tag);
    };
    forEachTable(trace, readTable);
    LineTables lines;
    forEachLineTable(lines, readTable);
    shareOutLines(lines, contents.budget(), trace.launches);
    const auto sizes = contents.table<ListSizes>(sizesTag);
    if (sizes.size() != trace.launches.size()) refuseDamaged("its records do not match its launches");
    readPrints(contents, sizes, trace.launches);
    readStamps(contents, sizes, trace.launches);
    validateTrace(trace);
    return trace;
}

void saveTrace(const Trace& trace, const std::filesystem::path& path) {
    writeFile(path, encodeTrace(trace));
}

Trace loadTrace(const std::filesystem::path& path) {
    std::error_code unreadable;
    const auto size = std::filesystem::file_size(path, unreadable);
    if (!unreadable && size > maxFileBytes)
        throw Error(fmt::format("Cannot open {}. It is too large for a trace: the limit is {} MB.", path.string(),
                                maxFileBytes / 1'000'000));
    const std::string bytes = readFile(path);
    try {
        return decodeTrace(bytes);
    } catch (const Error& error) {
        throw Error(fmt::format("Cannot open {}. {}", path.string(), error.what()));
    }
}

bool isTraceFile(const std::filesystem::path& path) {
    std::string start(magic.size(), 0);
    std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start));
    return start == magic;
}

} // namespace warpsight
