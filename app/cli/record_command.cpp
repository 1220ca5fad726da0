#include "cli/commands.h"
#include "cli/recording.h"
#include "record/server.h"
#include "trace/error.h"

#include <CLI/CLI.hpp>

#include <csignal>
#include <unistd.h>

namespace warpsight {

void addRecordCommand(CLI::App& app, const Trailing& programArguments) {
    struct Words {
        RecordOptions options;
        std::string detail = "auto";
        bool exec = false;
    };
    const auto words = std::make_shared<Words>();
    RecordRequest& request = words->options.request;
    const std::map<std::string, std::optional<Detail>> details = {
        {"auto", std::nullopt}, {"warps", Detail::Warps}, {"threads", Detail::Threads}, {"lines", Detail::Lines}};

    CLI::App* command = app.add_subcommand("record", "Run a lesson or a program on the GPU and write its trace");
    command->footer("The program's own arguments, or the command for --exec, follow --.");
    auto* inputs =
        command->add_option("PROGRAM", words->options.inputs, "LESSON, LESSON/VARIANT, or the program's source files");
    command->add_option("-o,--output", words->options.output, "The .warp file to write")->required();
    command->add_option("--launch", request.edits, "A launch edit, as 'add<<<264,1024>>>'; may be repeated")
        ->allow_extra_args(false);
    command->add_option("--runs", request.runs, "How many times to run it")->check(CLI::Range(1, 10'000));
    command->add_option("--timeout", request.timeoutSeconds, "Seconds after which a run is stopped")
        ->capture_default_str();
    command->add_option("--detail", words->detail, "What the probes record")
        ->check(CLI::IsMember({"auto", "warps", "threads", "lines"}));
    command->add_option("--blocks", request.blocks, "For --detail lines: a list such as 0,5-7, or all");
    command->add_option("--nvcc-flags", request.nvccFlags, "More flags for nvcc, in quotes");
    command->add_option("--via", words->options.via, "A command that runs the recorder elsewhere, as 'ssh gpubox'");
    command->add_flag("--exec", words->exec, "Record the timelines of a built program or a script")->excludes(inputs);
    command->callback([words, details, &request, &programArguments] {
        if (words->exec ? programArguments.empty() : words->options.inputs.empty())
            throw UsageError(words->exec ? "--exec needs a command after '--'."
                                         : "Name a lesson or a .cu file to record.");
        (words->exec ? request.command : request.arguments) = programArguments;
        request.detail = details.at(words->detail);
        recordToFile(words->options);
    });
}

void addServeCommand(CLI::App& app) {
    app.add_subcommand("serve", "Record for the window or for --via, over stdin and stdout")->callback([] {
        std::signal(SIGPIPE, SIG_IGN);
        serve(STDIN_FILENO, STDOUT_FILENO);
    });
}

} // namespace warpsight
