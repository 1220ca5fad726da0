#include "cli/commands.h"
#include "cli/data_export.h"
#include "cli/export_formats.h"
#include "cli/report.h"
#include "lesson/input.h"
#include "trace/error.h"
#include "trace/files.h"
#include "trace/text.h"

#include <CLI/CLI.hpp>
#include <fmt/format.h>

#include <algorithm>

namespace warpsight {
namespace {

void exportCsv(const Trace& trace, const std::string& path) {
    std::uint64_t rows = 0;
    writeFile(path, [&](std::ostream& out) { rows = writeCsv(trace, out); });
    std::uint64_t launched = 0;
    for (const Launch& launch : trace.launches) launched += launch.hasTimes() ? launch.shape.warpCount() : 0;
    fmt::print(stderr, "Wrote {} to {}. {}.\n", formatCount(rows, "warp"), path, originPhrase(trace));
    if (launched > rows)
        fmt::print(stderr, "Left out {} with no whole record; warpsight report says why.\n",
                   formatCount(launched - rows, "warp"));
}

void exportChromeTrace(const TraceIndex& index, const std::string& path) {
    std::uint64_t leftOut = 0;
    writeFile(path, [&](std::ostream& out) { leftOut = writeChromeTrace(index, out); });
    fmt::print(stderr, "Wrote {}. {}.\n", path, originPhrase(index.trace()));
    if (leftOut > 0)
        fmt::print(stderr, "Left out {}, past the limit of {}; their launches keep their bars. A .csv holds all.\n",
                   formatCount(leftOut, "block"), formatCount(mostChromeBlocks));
}

/// `pictureOptions` are passed on as typed: the window's program knows what they may be.
void exportTo(const std::string& path, const std::string& input, const std::vector<std::string>& pictureOptions) {
    const std::string format = formatOf(path);
    if (std::ranges::count(pictureFormats, format) != 0) {
        std::vector<std::string> arguments{"--export", path, input};
        arguments.insert(arguments.end(), pictureOptions.begin(), pictureOptions.end());
        becomeWindow(arguments);
    }
    if (std::ranges::count(dataFormats, format) == 0)
        throw UsageError(fmt::format("Cannot tell the format of '{}'. End its name with one of {}, {}.", path,
                                     fmt::join(dataFormats, ", "), fmt::join(pictureFormats, ", ")));
    if (!pictureOptions.empty())
        throw UsageError(
            fmt::format("{} is for pictures; a {} file holds the whole trace.", pictureOptions.front(), format));
    if (format == ".csv") return exportCsv(loadInput(input), path);
    exportChromeTrace(*indexTrace(loadInput(input)), path);
}

} // namespace

void addExportCommand(CLI::App& app) {
    CLI::App* command = app.add_subcommand("export", "Write a trace as a table, a Perfetto trace, a picture or a film");
    const CLI::Option* input = command->add_option("INPUT", "A .warp trace or a lesson")->required();
    const CLI::Option* output =
        command->add_option("-o,--output", "A .csv, .json, .png, .svg, .pdf, .gif, .mp4 or .html file")
            ->type_name("OUT")
            ->required();
    const std::vector<const CLI::Option*> forPictures{
        command->add_option("--at", "The playhead's time in a picture, as +380us or 40%")->type_name("TIME"),
        command->add_option("--view", "all, or views such as grid, gpu, sm, timeline and order, joined by commas")
            ->type_name("NAME"),
        command->add_option("--size", "A picture's size, as 1920x1080")->type_name("WxH"),
        command->add_option("--theme", "dark or light")->type_name("NAME"),
        command->add_option("--handout", "A lesson's steps: blank or answered (.pdf), or web (.html)")
            ->type_name("KIND")};
    command->callback([=] {
        std::vector<std::string> pictureOptions;
        for (const CLI::Option* option : forPictures)
            if (option->count() != 0)
                pictureOptions.insert(pictureOptions.end(), {option->get_name(), option->as<std::string>()});
        exportTo(output->as<std::string>(), input->as<std::string>(), pictureOptions);
    });
}

} // namespace warpsight
