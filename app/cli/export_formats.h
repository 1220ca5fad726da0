#pragma once

#include "lesson/sections.h"

#include <array>

namespace warpsight {

inline constexpr std::array<std::string_view, 2> dataFormats{".csv", ".json"};
inline constexpr std::array<std::string_view, 6> pictureFormats{".png", ".svg", ".pdf", ".gif", ".mp4", ".html"};

inline std::string formatOf(const std::filesystem::path& path) {
    return lowerCase(path.extension().string());
}

} // namespace warpsight
