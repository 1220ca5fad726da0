// What the build learns about a program, kept beside it for assembling traces.
#pragma once

#include "instrument/ptx.h"
#include "trace/lines.h"

#include <filesystem>

namespace warpsight {

struct KernelNotes {
    SourceLine where;
    std::string ptx;
    std::string noTwins;          ///< Why it has no twins, if it has none.
    bool asWritten = false;       ///< Compiled with -G.
    bool launchesKernels = false; ///< From the device.
};

struct PrintSite {
    SourceLine where;
    std::optional<std::string> format; ///< Unknown if the program chooses it as it runs.
};

struct Manifest {
    std::vector<SourceFile> sources;
    std::vector<std::string> paths;             ///< Of each source, as the compiler was given it.
    std::map<std::string, KernelNotes> kernels; ///< By mangled name.
    std::vector<PrintSite> prints;
    std::vector<PathSite> pathSites; ///< A generic access is listed as global.

    /// Unknown if `path` is not one of the program's own files.
    SourceLine lineAt(const std::filesystem::path& path, std::uint32_t line) const;

    /// The innermost location of a `.loc` that lies in the program's own files.
    SourceLine lineOf(const ptx::Module& module, const ptx::Statement& loc) const;
};

std::string encodeManifest(const Manifest& manifest);
Manifest decodeManifest(std::string_view bytes);

} // namespace warpsight
