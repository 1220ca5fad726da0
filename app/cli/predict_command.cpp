#include "cli/commands.h"
#include "cli/trace_output.h"
#include "lesson/input.h"
#include "predict/gpus.h"
#include "predict/predict.h"
#include "trace/text.h"
#include "trace/warp_file.h"

#include <CLI/CLI.hpp>
#include <fmt/core.h>

namespace warpsight {
namespace {

struct PredictOptions {
    std::string input;
    std::string output;
    std::string gpu;
    std::vector<std::string> edits;
    std::uint64_t seed = 1;
};

void writePrediction(const PredictOptions& options, const Trailing& sandboxLaunches) {
    const std::optional<LessonChoice> lesson = lessonIfReadable(options.input);
    checkTraceOutput(options.output, {options.input, options.gpu, lesson ? lesson->variant.recording : ""});
    PredictRequest request{.sandboxLaunches = sandboxLaunches, .seed = options.seed};
    for (const std::string& edit : options.edits) request.edits.push_back(parseLaunchEdit(edit));
    if (!options.gpu.empty())
        request.device =
            options.gpu.ends_with(".warp") ? loadTrace(options.gpu).devices.front() : describedGpu(options.gpu);
    const Trace trace = predict(loadInput(options.input), request);
    saveTrace(trace, options.output);

    const Device& device = trace.devices.front();
    fmt::print("Predicted, not measured: {} on {}, {}. Wrote {}\n", trace.title, device.name,
               formatCount(device.smIds.size(), "SM"), options.output);
    for (const std::string& assumption : trace.assumptions) fmt::print("  {}\n", assumption);
}

} // namespace

void addPredictCommand(CLI::App& app, const Trailing& sandboxLaunches) {
    const auto options = std::make_shared<PredictOptions>();
    CLI::App* command = app.add_subcommand("predict", "Reschedule a trace under launch edits, with no GPU");
    command->add_option("INPUT", options->input, "A .warp trace or a lesson")->required();
    command->add_option("-o,--output", options->output, "The .warp file to write")->required();
    command->add_option("--gpu", options->gpu,
                        "h100, a100, rtx4090, rtx5090, l4, t4, tx2, classroom, or a .warp file for its GPU");
    command->add_option("--launch", options->edits, "A launch edit, such as 'add<<<264,1024>>>'")
        ->allow_extra_args(false);
    command->add_option("--seed", options->seed, "Breaks ties between blocks that end together");
    command->footer("For the sandbox lesson, launches follow '--': blocks=400,threads=1024,us=300 ...");
    command->callback([options, &sandboxLaunches] { writePrediction(*options, sandboxLaunches); });
}

} // namespace warpsight
