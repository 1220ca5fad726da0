#pragma once

#include "raw/log.h"

#include <cuda.h>

#include <map>
#include <optional>

namespace warpsight::collect {

/// A kernel and its twins, loaded in one context.
class LoadedKernel {
public:
    explicit LoadedKernel(CUfunction original);

    const std::string& mangledName() const { return m_mangledName; }
    const std::string& name() const { return m_name; }
    std::size_t parameterCount() const { return m_parameterCount; }
    bool prints() const { return m_prints; }
    bool has(raw::Twin twin) const { return m_twins[static_cast<std::size_t>(twin)] != nullptr; }

    /// Loads Twin::Lines, which ordinary runs do without. False if there is none.
    bool loadLines();

    /// After the program may have changed the original's attributes or its cache preference: sets the twins up alike.
    void refresh(std::optional<CUfunc_cache> cache = std::nullopt);

    /// Fills in the original's figures, and whether this shape can launch at all.
    bool describe(raw::LaunchRecord& launch);

    /// The twin, or for a long kernel the one that stands in for it. Notes in `launch` what the probes cost it.
    CUfunction prepare(raw::Twin twin, raw::LaunchRecord& launch);

private:
    struct Figures {
        std::uint32_t registers = 0;
        std::uint32_t localBytes = 0;
    };
    static Figures figuresOf(CUfunction function);
    void load(raw::Twin twin);
    std::uint32_t blocksPerSm(CUfunction function, const Shape& shape);

    CUfunction m_original;
    std::array<CUfunction, raw::twinSuffixes.size()> m_twins{};
    Figures m_figures;
    std::array<Figures, raw::twinSuffixes.size()> m_twinFigures;
    std::uint32_t m_staticSharedBytes = 0;
    std::uint32_t m_maxThreads = 0;
    std::uint32_t m_maxDynamicSharedBytes = 0;
    std::map<std::tuple<CUfunction, std::uint64_t, std::uint64_t>, int> m_blocksPerSm; ///< By threads and shared bytes.
    std::string m_mangledName;
    std::string m_name;
    std::size_t m_parameterCount = 0;
    bool m_prints = false;
    std::optional<CUfunc_cache> m_cache;
};

} // namespace warpsight::collect
