#include "cli/commands.h"
#include "record/recorder.h"
#include "trace/files.h"
#include "trace/text.h"

#include <CLI/CLI.hpp>
#include <fmt/core.h>

#include <algorithm>

namespace warpsight {
namespace {

std::string diagnosisLine(std::string_view subject, const std::string& advice, const std::string& working) {
    return fmt::format("{:<10} {:<8} {}\n", subject, advice.empty() ? "ok" : "missing",
                       advice.empty() ? working : advice);
}

bool canRun(const std::string& program) {
    return capture({.words = {"/bin/sh", "-c", "command -v " + program}}).status.succeeded();
}

/// Only a real run shows that CUPTI may trace here, and that the probes report.
std::string trialAdvice() {
    try {
        const Trace trace = Recorder().record({.lesson = "sandbox", .arguments = {"blocks=2,threads=64,us=1"}}).trace;
        if (trace.launches.size() != 1 || !trace.launches.front().hasTimes())
            return "CUPTI gave no record of a trial launch.";
        return trace.launches.front().note;
    } catch (const Error& error) {
        return error.what();
    }
}

/// A line for each thing that live runs and exports need, with the cure for what is missing.
std::string diagnose() {
    const Gpus gpus = findGpus(true);
    std::string text;
    for (const Gpu& gpu : gpus.visible)
        text += diagnosisLine("GPU", "",
                              fmt::format("{}: {}, compute capability {}.{}, timer step {} ns", gpu.device.name,
                                          formatCount(gpu.device.smIds.size(), "SM"), gpu.device.computeMajor,
                                          gpu.device.computeMinor, gpu.device.timerStepNs));
    if (gpus.visible.empty()) text += diagnosisLine("GPU", gpus.advice, "");
    if (gpus.driverVersion > 0)
        text += diagnosisLine(
            "Driver", "",
            fmt::format("runs CUDA up to {}.{}", gpus.driverVersion / 1000, gpus.driverVersion % 1000 / 10));
    else
        text += diagnosisLine("Driver", "It cannot be checked until there is a GPU; nvidia-smi shows its version.", "");

    const Toolkit toolkit = findToolkit();
    text +=
        diagnosisLine("Toolkit", toolkit.advice, fmt::format("CUDA {}, {}", toolkit.release, toolkit.nvcc.string()));
    const std::string cupti = collectorAdvice();
    text += diagnosisLine("CUPTI", cupti, "found");
    text += diagnosisLine("addr2line",
                          canRun("addr2line") ? "" : "Recording needs it for source lines. Install binutils.", "found");
    const bool hasWindow = std::filesystem::exists(installDir() / "bin/warpsight-gui");
    text += diagnosisLine("Window", hasWindow ? "" : "Install Qt 6 and build again to get the window and pictures.",
                          "built");
    text += diagnosisLine("ffmpeg", canRun("ffmpeg") ? "" : "Install it to export GIF and MP4.", "found");

    if (gpus.visible.empty() || !cupti.empty())
        return text +
               "\nLive runs do not work here. The bundled recordings, predictions and --via need none of this.\n";
    const std::string trial = trialAdvice();
    text += diagnosisLine("Recording", trial, "a trial launch was recorded");
    if (!trial.empty()) return text + "\nLive runs do not work here.\n";
    return text +
           (toolkit.advice.empty() ? "\nLessons and your own programs can run live.\n" : "\nLessons can run live.\n");
}

} // namespace

void addDoctorCommand(CLI::App& app) {
    app.add_subcommand("doctor", "Check the GPU, the driver, the toolkit and CUPTI")->callback([] {
        std::cout << diagnose();
    });
}

} // namespace warpsight
