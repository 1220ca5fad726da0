#include "instrument/manifest.h"

#include <nlohmann/json.hpp>

#include <algorithm>

namespace warpsight {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SourceFile, name, text)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SourceLine, file, line)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(KernelNotes, where, ptx, noTwins, asWritten, launchesKernels)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(PathSite, kind, space, bytes, where)

void to_json(nlohmann::json& out, const PrintSite& site) {
    out["where"] = site.where;
    if (site.format) out["format"] = *site.format;
}

void from_json(const nlohmann::json& in, PrintSite& site) {
    site.where = in.at("where");
    if (in.contains("format")) site.format = in.at("format");
}

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Manifest, sources, paths, kernels, prints, pathSites)

SourceLine Manifest::lineAt(const std::filesystem::path& path, std::uint32_t line) const {
    const auto known = std::find(paths.begin(), paths.end(), path.lexically_normal().string());
    if (known == paths.end() || line == 0) return {};
    return {static_cast<Index>(known - paths.begin()), line};
}

SourceLine Manifest::lineOf(const ptx::Module& module, const ptx::Statement& loc) const {
    for (const ptx::Location& location : loc.inlined)
        if (const auto file = module.files.find(location.file); file != module.files.end())
            if (const SourceLine line = lineAt(file->second, location.line); line.known()) return line;
    return {};
}

std::string encodeManifest(const Manifest& manifest) {
    std::string bytes;
    nlohmann::json::to_cbor(manifest, bytes);
    return bytes;
}

Manifest decodeManifest(std::string_view bytes) {
    return nlohmann::json::from_cbor(bytes).get<Manifest>();
}

} // namespace warpsight
