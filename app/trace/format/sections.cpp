#include "trace/format/sections.h"

#include "trace/error.h"
#include "trace/format/bytes.h"

#include <fmt/core.h>
#include <zstd.h>

#include <memory>

namespace warpsight::format {
namespace {

constexpr std::size_t fileHeaderBytes = magic.size() + 4;
constexpr std::size_t sectionHeaderBytes = 12;
constexpr std::size_t sectionLimit = 65536;
constexpr std::string_view endTag = "END ";

/// FNV-1a. Without it, a damaged tag would pass for a section from a later version, and be skipped.
std::uint32_t headerCheck(std::string_view bytes) {
    std::uint32_t hash = 2166136261;
    for (const char byte : bytes) hash = (hash ^ static_cast<std::uint8_t>(byte)) * 16777619;
    return hash;
}

std::string sectionHeader(std::string_view tag, std::size_t frameBytes) {
    std::string header(tag);
    appendFixed(header, frameBytes, 4);
    appendFixed(header, headerCheck(header), 4);
    return header;
}

[[noreturn]] void refuseTruncated() {
    throw Error("The trace is cut short. Copy or download it again.");
}

void checkFileStart(std::string_view start) {
    if (start.empty()) throw Error("The file is empty.");
    if (!magic.starts_with(start.substr(0, magic.size()))) throw Error("It is not a Warpsight trace.");
    if (start.size() < fileHeaderBytes) refuseTruncated();
    ByteReader reader(start.substr(magic.size()));
    const std::uint64_t major = reader.fixed(2);
    if (major == 0) refuseDamaged("its format version is 0");
    if (major > majorVersion)
        throw Error(fmt::format("The trace has format version {}.{}, and this Warpsight reads version {}. "
                                "Open it with a newer Warpsight.",
                                major, reader.fixed(2), majorVersion));
}

} // namespace

std::uint64_t Section::contentSize() const {
    const auto size = ZSTD_getFrameContentSize(frame.data(), frame.size());
    if (size == ZSTD_CONTENTSIZE_ERROR || size == ZSTD_CONTENTSIZE_UNKNOWN) refuseDamaged("a section has no size");
    return size;
}

std::string Section::content() const {
    thread_local const std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context(ZSTD_createDCtx(), ZSTD_freeDCtx);
    std::string bytes(contentSize(), '\0');
    if (ZSTD_decompressDCtx(context.get(), bytes.data(), bytes.size(), frame.data(), frame.size()) != bytes.size())
        refuseDamaged("a section fails its checksum");
    return bytes;
}

std::string packSection(std::string_view tag, std::span<const std::string_view> parts) {
    thread_local const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context(ZSTD_createCCtx(), ZSTD_freeCCtx);
    std::size_t contentBytes = 0;
    std::size_t mostBytes = ZSTD_compressBound(0);
    for (const std::string_view part : parts) {
        contentBytes += part.size();
        mostBytes += ZSTD_compressBound(part.size());
    }
    ZSTD_CCtx_reset(context.get(), ZSTD_reset_session_only);
    ZSTD_CCtx_setParameter(context.get(), ZSTD_c_compressionLevel, 1);
    // Short matches in noisy columns cost both time and space.
    ZSTD_CCtx_setParameter(context.get(), ZSTD_c_minMatch, 7);
    ZSTD_CCtx_setParameter(context.get(), ZSTD_c_checksumFlag, 1);
    ZSTD_CCtx_setPledgedSrcSize(context.get(), contentBytes);

    const auto frame = std::make_unique_for_overwrite<char[]>(mostBytes);
    ZSTD_outBuffer out{frame.get(), mostBytes, 0};
    const auto compress = [&](std::string_view part, ZSTD_EndDirective directive) {
        ZSTD_inBuffer in{part.data(), part.size(), 0};
        if (const std::size_t left = ZSTD_compressStream2(context.get(), &out, &in, directive))
            throw Error(fmt::format("Cannot compress the trace: {}.", ZSTD_getErrorName(left)));
    };
    for (const std::string_view part : parts) compress(part, ZSTD_e_flush);
    compress({}, ZSTD_e_end);
    return sectionHeader(tag, out.pos).append(frame.get(), out.pos);
}

std::string packSection(std::string_view tag, std::string_view content) {
    return packSection(tag, std::span(&content, 1));
}

std::string joinSections(std::span<const std::string> packed) {
    std::size_t size = fileHeaderBytes + sectionHeaderBytes;
    for (const std::string& section : packed) size += section.size();
    std::string file;
    file.reserve(size);
    file += magic;
    appendFixed(file, majorVersion, 2);
    appendFixed(file, minorVersion, 2);
    for (const std::string& section : packed) file += section;
    file += sectionHeader(endTag, 0);
    return file;
}

std::vector<Section> splitSections(std::string_view file) {
    checkFileStart(file);
    ByteReader reader(file.substr(fileHeaderBytes));
    std::vector<Section> sections;
    while (sections.size() < sectionLimit) {
        if (reader.rest().size() < sectionHeaderBytes) refuseTruncated();
        const std::uint32_t check = headerCheck(reader.rest().substr(0, 8));
        const std::string_view tag = reader.take(4);
        const std::uint64_t size = reader.fixed(4);
        if (reader.fixed(4) != check) refuseDamaged("a section's header fails its checksum");
        if (tag == endTag) {
            if (!reader.rest().empty()) refuseDamaged("bytes follow its end");
            return sections;
        }
        if (reader.rest().size() < size) refuseTruncated();
        sections.push_back({tag, reader.take(size)});
    }
    refuseDamaged("it has too many sections");
}

} // namespace warpsight::format
