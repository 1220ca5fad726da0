// Gives each kernel of a PTX file probed copies, and leaves the originals as they are.
#pragma once

#include "instrument/path_sites.h"
#include "raw/probe.h"

#include <set>

namespace warpsight {

/// What assembling has shown about the twins, by the original kernel's name.
struct TwinLimits {
    std::map<std::string, std::uint32_t, std::less<>> registerCaps; ///< See capKey().
    std::set<std::string, std::less<>> dropped;
};

/// Twin::Lines needs more registers than the others, so it is capped apart from them.
std::string capKey(std::string_view kernel, raw::Twin twin);

/// Slow to assemble, and so long that cheaper probes would save it nothing: Twin::Threads records its warps too.
bool isLong(const ptx::Function& kernel);

class TwinWriter {
public:
    /// Adds the file's kernels and printf calls to the manifest. Throws Error if the PTX cannot be read.
    TwinWriter(std::string ptxText, std::vector<raw::Twin> twins, Manifest& manifest);

    std::vector<std::string> kernelNames() const;
    const ptx::Function& kernel(std::string_view name) const { return m_module.functions[m_byName.at(name)]; }

    /// The whole file, with twins.
    std::string write(const TwinLimits& limits = {}) const;

private:
    struct Plan {
        std::map<std::size_t, std::string> printProbes; ///< By the statement that each goes before.
        bool prints = false;                            ///< Itself, or through the functions that it calls.
        bool exits = false;                             ///< A function that may end its thread, likewise.
        ProbesByStatement pathProbes;
        bool steps = false; ///< It has steps for Twin::Lines to log, likewise.
    };

    bool needsClone(std::string_view function, raw::Twin twin) const;
    std::set<std::size_t> clonesFor(const std::vector<std::size_t>& kernels, raw::Twin twin) const;
    std::string signatureOf(std::size_t function, raw::Twin twin) const;
    std::string bodyOf(std::size_t function, raw::Twin twin) const;

    ptx::Module m_module;
    std::vector<raw::Twin> m_twins;
    std::vector<Plan> m_plans; ///< One for each of the module's functions.
    std::map<std::string_view, std::size_t> m_byName;
};

} // namespace warpsight
