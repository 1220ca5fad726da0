#include "cli/commands.h"
#include "trace/error.h"

#include <CLI/CLI.hpp>
#include <fmt/core.h>

#include <algorithm>

using namespace warpsight;

namespace {

int run(std::vector<std::string> words) {
    const auto dashes = std::find(words.begin(), words.end(), "--");
    const Trailing trailing(dashes == words.end() ? dashes : dashes + 1, words.end());
    words.erase(dashes, words.end());

    CLI::App app("Shows what a GPU did with a CUDA program's launches.", "warpsight");
    app.set_version_flag("--version", "warpsight " WARPSIGHT_VERSION);
    app.require_subcommand(0, 1);
    std::string input;
    app.add_option("INPUT", input, "A .warp trace, a lesson or a .cu program to open in the window");
    app.parse_complete_callback([&] {
        const auto chosen = app.get_subcommands();
        if (!chosen.empty() && !input.empty()) throw UsageError(fmt::format("Unexpected argument '{}'.", input));
        const std::string name = chosen.empty() ? "" : chosen.front()->get_name();
        if (!trailing.empty() && name != "record" && name != "predict")
            throw UsageError("Only record and predict take arguments after '--'.");
        if (chosen.empty()) becomeWindow(input.empty() ? Trailing{} : Trailing{input});
    });

    addLessonsCommand(app);
    addRecordCommand(app, trailing);
    addPredictCommand(app, trailing);
    addReportCommand(app);
    addExportCommand(app);
    addDoctorCommand(app);
    addServeCommand(app);

    try {
        std::reverse(words.begin(), words.end());
        app.parse(words);
    } catch (const CLI::ParseError& error) {
        return app.exit(error) == 0 ? 0 : 2;
    }
    return 0;
}

} // namespace

int main(int argc, char** argv) {
    try {
        return run({argv + 1, argv + argc});
    } catch (const UsageError& error) {
        std::fprintf(stderr, "warpsight: %s\n", error.what());
        return 2;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "warpsight: %s\n", error.what());
        return 1;
    }
}
