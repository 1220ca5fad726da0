#include "record/machine.h"

#include "instrument/process.h"
#include "trace/device_json.h"
#include "trace/error.h"
#include "trace/files.h"

#include <fmt/core.h>

#include <fstream>
#include <pwd.h>
#include <sstream>
#include <unistd.h>

namespace warpsight {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Gpu, identity, device)

namespace {

namespace fs = std::filesystem;

constexpr int builtCudaMajor = WARPSIGHT_CUDA_MAJOR;
constexpr std::string_view rebuildAdvice =
    "This copy of Warpsight was built without the CUDA Toolkit. For live runs, install "
    "the toolkit (12.4 or later) on a machine with an NVIDIA GPU and build again.";

std::string variable(const char* name) {
    const char* value = std::getenv(name);
    return value ? value : "";
}

/// Changes whenever the visible GPUs may have.
std::string gpuCacheKey() {
    std::string key;
    std::getline(std::ifstream("/proc/sys/kernel/random/boot_id"), key);
    for (const char* name : {"CUDA_VISIBLE_DEVICES", "CUDA_DEVICE_ORDER", "SLURM_JOB_ID"})
        key += std::getenv(name) ? "=" + variable(name) : "-";
    return key;
}

std::string adviceAfter(const std::string& failure) {
    if (failure.starts_with("noDriver"))
        return "No NVIDIA driver was found. Live runs need an NVIDIA GPU and its driver, here or on another machine.";
    if (failure.starts_with("cudaErrorNoDevice"))
        return "The NVIDIA driver sees no GPU. Check nvidia-smi, and CUDA_VISIBLE_DEVICES if it is set.";
    if (failure.starts_with("cudaErrorInsufficientDriver"))
        return fmt::format(
            "The NVIDIA driver is too old for CUDA {}. Update it, or build Warpsight with an older toolkit.",
            builtCudaMajor);
    return fmt::format("The GPU could not be used ({}). Check it with nvidia-smi.",
                       failure.substr(0, failure.find('\n')));
}

} // namespace

fs::path libraryDir() {
    return installDir() / "lib/warpsight";
}

fs::path cacheDir() {
    fs::path base = variable("XDG_CACHE_HOME");
    // Asked once, since getpwuid answers all threads in one buffer.
    static const std::string accountHome = [] {
        const passwd* user = getpwuid(getuid());
        return std::string(user ? user->pw_dir : "");
    }();
    if (base.empty()) base = fs::path(variable("HOME").empty() ? accountHome : variable("HOME")) / ".cache";
    fs::path dir = fs::absolute(base) / "warpsight";
    std::error_code error;
    if (fs::create_directories(dir, error)) fs::permissions(dir, fs::perms::owner_all);
    if (error)
        throw Error(fmt::format("Cannot create {}: {}. Set XDG_CACHE_HOME to a folder that you can write.",
                                dir.string(), error.message()));
    return dir;
}

Gpus findGpus(bool afresh) {
    const fs::path helper = libraryDir() / "warpsight-device";
    if (!fs::exists(helper)) return {.advice = std::string(rebuildAdvice)};

    const fs::path cached = cacheDir() / "gpus.json";
    const std::string key = fmt::format("{} {}", gpuCacheKey(), fs::last_write_time(helper).time_since_epoch().count());
    nlohmann::json found = nlohmann::json::parse(afresh || !fs::exists(cached) ? "" : readFile(cached), nullptr, false);
    if (!found.is_object() || found["key"] != key) {
        const Captured described = capture({.words = {helper}});
        found = nlohmann::json::parse(described.output, nullptr, false);
        if (!described.status.succeeded() || !found.is_object()) {
            const std::size_t error = described.output.find("cudaError");
            return {.advice = adviceAfter(described.output.substr(error == std::string::npos ? 0 : error))};
        }
        found["key"] = key;
        writeFile(cached, found.dump());
    }
    return {.visible = found.at("gpus"), .driverVersion = found.at("driverVersion")};
}

Toolkit findToolkit() {
    std::istringstream folders(fmt::format("{}:{}/bin:/usr/local/cuda/bin", variable("PATH"), variable("CUDA_HOME")));
    Toolkit toolkit{.advice =
                        "nvcc was not found. To record your own programs, install the CUDA Toolkit and put its bin "
                        "folder on PATH."};
    for (std::string folder; std::getline(folders, folder, ':');) {
        const fs::path nvcc = fs::absolute(fs::path(folder) / "nvcc");
        if (access(nvcc.c_str(), X_OK) != 0) continue;
        const std::string version = capture({.words = {nvcc, "--version"}}).output;
        const std::size_t at = std::min(version.find("release "), version.size() - 8) + 8;
        const std::string release = version.size() < 8 ? "" : version.substr(at, version.find(',', at) - at);
        if (release.starts_with(fmt::format("{}.", builtCudaMajor))) return {nvcc, release, ""};
        toolkit.advice = builtCudaMajor == 0
                             ? std::string(rebuildAdvice)
                             : fmt::format("nvcc is from CUDA {}, but Warpsight was built for CUDA {}. Put "
                                           "that toolkit on PATH, or build Warpsight again.",
                                           release, builtCudaMajor);
    }
    return toolkit;
}

std::string collectorAdvice() {
    const fs::path collector = libraryDir() / "libwarpsight-collect.so";
    if (!fs::exists(collector)) return std::string(rebuildAdvice);
    std::istringstream needs(capture({.words = {"ldd", collector}}).output);
    for (std::string line; std::getline(needs, line);)
        if (line.find("libcupti") != std::string::npos && line.find("not found") != std::string::npos)
            return fmt::format(
                "CUPTI for CUDA {} was not found. Install the toolkit's CUPTI package, or add its folder to "
                "LD_LIBRARY_PATH.",
                builtCudaMajor);
    return {};
}

} // namespace warpsight
