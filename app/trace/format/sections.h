// The outer layer of a `.warp` file: magic, version, and tagged sections that are each one checksummed zstd frame.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace warpsight::format {

inline constexpr std::string_view magic = "\x89WARP\r\n\x1a";
inline constexpr std::uint16_t majorVersion = 1;
inline constexpr std::uint16_t minorVersion = 0;

struct Section {
    std::string_view tag; ///< Four characters.
    std::string_view frame;

    /// Throws Error if the frame is damaged.
    std::uint64_t contentSize() const;
    std::string content() const;
};

/// A section, header and all, that holds the parts end to end. Each part gets entropy tables of its own.
std::string packSection(std::string_view tag, std::span<const std::string_view> parts);
std::string packSection(std::string_view tag, std::string_view content);

/// A whole file, from packed sections.
std::string joinSections(std::span<const std::string> packed);

/// Views into `file`. Throws Error if it is no trace, is too new, is cut short, or has a damaged header.
std::vector<Section> splitSections(std::string_view file);

} // namespace warpsight::format
