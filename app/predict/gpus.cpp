#include "predict/gpus.h"

#include "trace/error.h"
#include "trace/files.h"
#include "trace/scanner.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <map>
#include <numeric>

namespace warpsight {
namespace {

Device deviceFromFigures(const nlohmann::json& groups) {
    auto figures = nlohmann::json::object();
    for (const nlohmann::json& group : groups) figures.update(group);
    const auto extent = [&](const char* key) {
        const nlohmann::json& list = figures.at(key);
        return Dim3{list.at(0), list.at(1), list.at(2)};
    };
    Device device{.name = figures.at("name"),
                  .computeMajor = figures.at("computeCapability").at(0),
                  .computeMinor = figures.at("computeCapability").at(1),
                  .smIds = std::vector<SmId>(figures.at("sms").get<SmId>()),
                  .gpcs = figures.value("gpcs", std::vector<std::vector<SmId>>{}),
                  .warpsPerSm = figures.at("warpsPerSm"),
                  .blocksPerSm = figures.at("blocksPerSm"),
                  .registersPerSm = figures.at("registersPerSm"),
                  .registersPerBlock = figures.at("registersPerBlock"),
                  .sharedBytesPerSm = figures.at("sharedBytesPerSm"),
                  .sharedBytesPerBlock = figures.at("sharedBytesPerBlock"),
                  .sharedBytesPerBlockOptIn = figures.at("sharedBytesPerBlockOptIn"),
                  .reservedSharedBytesPerBlock = figures.at("reservedSharedBytesPerBlock"),
                  .threadsPerBlock = figures.at("threadsPerBlock"),
                  .maxBlock = extent("maxBlock"),
                  .maxGrid = extent("maxGrid"),
                  .copyEngines = figures.at("copyEngines"),
                  .clockKhz = figures.at("clockMhz").get<std::uint32_t>() * 1000,
                  .highestPriority = figures.at("highestPriority")};
    std::iota(device.smIds.begin(), device.smIds.end(), 0);
    return device;
}

std::vector<DescribedGpu> readGpuFolder() {
    std::map<std::pair<int, std::string>, DescribedGpu> byOrder;
    for (const auto& entry : std::filesystem::directory_iterator(resourceDir() / "gpus")) {
        if (entry.path().extension() != ".json") continue;
        try {
            const auto file = nlohmann::json::parse(readFile(entry.path()));
            const std::string key = entry.path().stem().string();
            byOrder[{file.at("order"), key}] = {key, file.at("title"), deviceFromFigures(file.at("figures"))};
        } catch (const nlohmann::json::exception& error) {
            throw Error(fmt::format("{}: {}", entry.path().string(), error.what()));
        }
    }
    std::vector<DescribedGpu> gpus;
    gpus.reserve(byOrder.size());
    for (auto& entry : byOrder) gpus.push_back(std::move(entry.second));
    return gpus;
}

} // namespace

const std::vector<DescribedGpu>& describedGpus() {
    static const std::vector<DescribedGpu> gpus = readGpuFolder();
    return gpus;
}

const Device& describedGpu(std::string_view name) {
    std::string choices;
    for (const DescribedGpu& gpu : describedGpus()) {
        Scanner typed(name, {});
        if (name == gpu.title || name == gpu.device.name || (typed.take(gpu.key) && typed.atEnd())) return gpu.device;
        choices += gpu.key + ", ";
    }
    throw UsageError(fmt::format("There is no GPU '{}'. Choose from {}or name a .warp file.", name, choices));
}

} // namespace warpsight
