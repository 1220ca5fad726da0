#include "instrument/run_plan.h"

#include "instrument/build.h"
#include "trace/files.h"

#include <algorithm>
#include <atomic>
#include <future>

namespace warpsight {
namespace {

/// A source file's id keeps its private symbols apart from other files'. nvcc has one front end make it up and the
/// other wait for that, but any unique name serves.
void nameModules(std::vector<NvccStep>& steps) {
    for (std::size_t i = 0; i < steps.size(); ++i)
        if (std::erase(steps[i].words, "--gen_module_id_file") > 0)
            writeFile(steps[i].after("--module_id_file_name"), "_unit_" + std::to_string(i));
}

/// cudafe++, or the preprocessor that feeds it.
bool isHostFrontEnd(const NvccStep& step, const std::vector<NvccStep>& steps) {
    return std::ranges::any_of(steps, [&](const NvccStep& other) {
        return other.tool() == "cudafe++" && (&other == &step || (step.has("-E") && other.has(step.after("-o"))));
    });
}

std::string wordsUpToFailure(const std::vector<Captured>& results) {
    std::string said;
    for (const Captured& result : results) {
        // The host and the device pass read the same source, and say the same of it.
        if (said.find(result.output) == std::string::npos) said += result.output;
        if (!result.status.succeeded()) throw BuildError(said);
    }
    return said;
}

} // namespace

std::string runPlan(NvccPlan plan, const std::function<Captured(const NvccStep&)>& perform) {
    nameModules(plan.steps);
    const std::vector<NvccStep>& steps = plan.steps;
    std::vector<Captured> results(steps.size());
    std::vector<std::atomic<bool>> failed(steps.size());
    // Steps before a failure still run, so that the same mistake is reported whichever thread is ahead.
    const auto attempt = [&](std::size_t i) {
        if (std::any_of(failed.begin(), failed.begin() + i, std::identity())) return;
        results[i] = perform(steps[i]);
        failed[i] = !results[i].status.succeeded();
    };

    std::vector<std::shared_future<void>> onHost(steps.size());
    std::shared_future<void> latest;
    for (std::size_t i = 0; i < steps.size(); ++i)
        if (isHostFrontEnd(steps[i], steps))
            latest = onHost[i] = std::async(std::launch::async, [&attempt, i, before = latest] {
                if (before.valid()) before.get();
                attempt(i);
            });
    for (std::size_t i = 0; i < steps.size(); ++i) {
        if (onHost[i].valid()) continue;
        for (std::size_t k = 0; k < i; ++k)
            if (steps[k].tool() == "cudafe++" && steps[i].has(steps[k].after("--gen_c_file_name"))) onHost[k].get();
        attempt(i);
    }
    if (latest.valid()) latest.get();
    return wordsUpToFailure(results);
}

} // namespace warpsight
