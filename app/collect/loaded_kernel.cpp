#include "collect/loaded_kernel.h"

#include "collect/calls.h"
#include "collect/shared_log.h"
#include "raw/kernel_name.h"

namespace warpsight::collect {
namespace {

int attributeOf(CUfunction function, CUfunction_attribute attribute) {
    int value = 0;
    cuFuncGetAttribute(&value, attribute, function);
    return value;
}

} // namespace

LoadedKernel::LoadedKernel(CUfunction original) : m_original(original) {
    const char* mangled = nullptr;
    if (cuFuncGetName(&mangled, original) == CUDA_SUCCESS) m_mangledName = mangled;
    m_name = raw::kernelName(m_mangledName);

    cuFuncLoad(original);
    // All are loaded now, with the original: loading one later could wait for running kernels.
    const OwnWork work("Warpsight loads the kernel's twins");
    for (std::size_t i = 0; i < m_twins.size(); ++i)
        if (const auto twin = static_cast<raw::Twin>(i); twin != raw::Twin::Lines || sharedLog()->header.orders.lines)
            load(twin);

    std::size_t offset = 0;
    std::size_t bytes = 0;
    for (std::size_t i = 0; m_twins[0] && cuFuncGetParamInfo(m_twins[0], i, &offset, &bytes) == CUDA_SUCCESS; ++i) {
        m_parameterCount = i;
        m_prints = bytes == sizeof(raw::ProbeArguments);
    }
    refresh();
}

void LoadedKernel::load(raw::Twin twin) {
    const auto index = static_cast<std::size_t>(twin);
    const std::string name = m_mangledName + raw::twinSuffixes[index].data();
    CUmodule module = nullptr;
    if (cuFuncGetModule(&module, m_original) != CUDA_SUCCESS ||
        cuModuleGetFunction(&m_twins[index], module, name.c_str()) != CUDA_SUCCESS ||
        cuFuncLoad(m_twins[index]) != CUDA_SUCCESS)
        m_twins[index] = nullptr;
}

bool LoadedKernel::loadLines() {
    if (has(raw::Twin::Lines)) return true;
    const OwnWork work("Warpsight loads the kernel's twins");
    load(raw::Twin::Lines);
    refresh();
    return has(raw::Twin::Lines);
}

std::uint32_t LoadedKernel::blocksPerSm(CUfunction function, const Shape& shape) {
    const auto [known, isNew] = m_blocksPerSm.try_emplace({function, shape.block.count(), shape.sharedBytes});
    if (isNew)
        cuOccupancyMaxActiveBlocksPerMultiprocessor(&known->second, function, static_cast<int>(shape.block.count()),
                                                    shape.sharedBytes);
    return known->second;
}

LoadedKernel::Figures LoadedKernel::figuresOf(CUfunction function) {
    return {static_cast<std::uint32_t>(attributeOf(function, CU_FUNC_ATTRIBUTE_NUM_REGS)),
            static_cast<std::uint32_t>(attributeOf(function, CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES))};
}

void LoadedKernel::refresh(std::optional<CUfunc_cache> cache) {
    if (cache) m_cache = cache;
    m_blocksPerSm.clear();
    m_figures = figuresOf(m_original);
    m_staticSharedBytes = attributeOf(m_original, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES);
    m_maxThreads = attributeOf(m_original, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK);
    m_maxDynamicSharedBytes = attributeOf(m_original, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES);
    for (std::size_t i = 0; i < m_twins.size(); ++i) {
        if (!m_twins[i]) continue;
        m_twinFigures[i] = figuresOf(m_twins[i]);
        if (m_cache) cuFuncSetCacheConfig(m_twins[i], *m_cache);
        for (const CUfunction_attribute setting :
             {CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT,
              CU_FUNC_ATTRIBUTE_NON_PORTABLE_CLUSTER_SIZE_ALLOWED,
              CU_FUNC_ATTRIBUTE_CLUSTER_SCHEDULING_POLICY_PREFERENCE, CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_WIDTH,
              CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_HEIGHT, CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_DEPTH})
            if (const int value = attributeOf(m_original, setting); value != attributeOf(m_twins[i], setting))
                cuFuncSetAttribute(m_twins[i], setting, value);
    }
}

bool LoadedKernel::describe(raw::LaunchRecord& launch) {
    // The limit may have been raised by a call that has no wrapper.
    if (launch.shape.sharedBytes > m_maxDynamicSharedBytes) refresh();
    launch.registers = m_figures.registers;
    launch.staticSharedBytes = m_staticSharedBytes;
    launch.maxThreads = m_maxThreads;
    launch.maxDynamicSharedBytes = m_maxDynamicSharedBytes;

    const auto within = [](Dim3 extent, Dim3 most) {
        return extent.x <= most.x && extent.y <= most.y && extent.z <= most.z && extent.count() > 0;
    };
    const Shape& shape = launch.shape;
    return within(shape.grid, {INT32_MAX, UINT16_MAX, UINT16_MAX}) && within(shape.block, {1024, 1024, 64}) &&
           shape.block.count() <= launch.maxThreads && shape.sharedBytes <= launch.maxDynamicSharedBytes;
}

CUfunction LoadedKernel::prepare(raw::Twin kind, raw::LaunchRecord& launch) {
    const auto index = static_cast<std::size_t>(has(kind) ? kind : raw::Twin::Threads);
    using raw::freeRegisters;
    if (std::max(m_twinFigures[index].registers, freeRegisters) != std::max(m_figures.registers, freeRegisters)) {
        launch.blocksPerSm = blocksPerSm(m_original, launch.shape);
        launch.twinBlocksPerSm = blocksPerSm(m_twins[index], launch.shape);
    }
    launch.spillBytes = std::max(m_twinFigures[index].localBytes, m_figures.localBytes) - m_figures.localBytes;
    return m_twins[index];
}

} // namespace warpsight::collect
