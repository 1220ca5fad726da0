// Programs as people write them give what plain nvcc gives, with every warp accounted for.
#include "gpu/gpu_test.h"
#include "instrument/build.h"
#include "support/paths.h"
#include "trace/files.h"

#include <algorithm>

namespace warpsight::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

constexpr int several = -1;

struct ProgramCase {
    std::string name;
    TestProgram program;
    int launchesWithWarps = 0;
    int launchesWithout = 0; ///< Rejected, or on the timeline only.
};

void PrintTo(const ProgramCase& tried, std::ostream* out) {
    *out << tried.name;
}

class RealProgram : public GpuTest, public ::testing::WithParamInterface<ProgramCase> {};

TEST_P(RealProgram, GivesWhatPlainNvccGives) {
    const ProgramCase& tried = GetParam();
    if (tried.name == "Clusters" && device().gpcs.empty()) GTEST_SKIP() << "This GPU has no clusters.";
    const Trace trace = record(tried.program);
    const Captured plain = runPlainly(tried.program);
    EXPECT_EQ(printed(), plain.output);
    EXPECT_EQ(trace.runs.at(0).ending, Run::Ending::Exited);
    EXPECT_EQ(trace.runs.at(0).code, plain.status.code);

    int with = 0;
    int without = 0;
    for (const Launch& launch : trace.launches) {
        EXPECT_TRUE(launch.where.known());
        EXPECT_THAT(launch.note, ::testing::Not(HasSubstr("With probes")));
        ++(launch.warps.empty() ? without : with);
        if (!launch.warps.empty()) expectWhole(launch);
        const bool isExplained = launch.status == Launch::Status::Rejected || launch.note.starts_with("No warps");
        EXPECT_EQ(isExplained, launch.warps.empty()) << launch.note;
    }
    EXPECT_TRUE(tried.launchesWithWarps == several ? with > 2 : with == tried.launchesWithWarps) << with;
    EXPECT_EQ(without, tried.launchesWithout);
}

INSTANTIATE_TEST_SUITE_P(
    , RealProgram,
    ::testing::Values(
        ProgramCase{"Arithmetic", {{"arithmetic.cu"}}, 3}, ProgramCase{"EarlyReturn", {{"early_return.cu"}}, 3},
        ProgramCase{"Templates", {{"templates.cu"}}, 7}, ProgramCase{"FunctionPointers", {{"function_pointers.cu"}}, 2},
        ProgramCase{"DebugBuild", {{"function_pointers.cu"}, {}, "-G"}, 2},
        ProgramCase{"LaunchBounds", {{"launch_bounds.cu"}}, 1, 1}, ProgramCase{"Beginner", {{"beginner.cu"}}, 4, 1},
        ProgramCase{"ConstantData", {{"constant_data.cu"}}, 1},
        ProgramCase{"RaisedShared", {{"raised_shared.cu"}}, 1, 1},
        ProgramCase{"PrefersCache", {{"prefers_cache.cu"}}, 2}, ProgramCase{"Cooperative", {{"cooperative.cu"}}, 1},
        ProgramCase{"Clusters", {{"clusters.cu"}}, 2}, ProgramCase{"HostThreads", {{"host_threads.cu"}}, 100},
        ProgramCase{"PerThreadStreams", {{"host_threads.cu"}, {}, "-O2 --default-stream per-thread"}, 100},
        ProgramCase{"ThrustAndCub", {{"thrust_and_cub.cu"}}, several}, ProgramCase{"LongKernel", {{"unrolled.cu"}}, 2},
        ProgramCase{"ResetMidway", {{"reset_midway.cu"}}, 4}, ProgramCase{"ExitMidway", {{"exit_midway.cu"}}, 1},
        ProgramCase{"NoKernel", {{"no_kernel.cu"}}},
        ProgramCase{"Arguments", {{"arguments.cu"}, {"3", "two words"}, "-DSTEP=5", "48\n"}, 1},
        ProgramCase{"Environment", {{"environment.cu"}}, 1}, ProgramCase{"Graph", {{"graph.cu"}}, 1, 6},
        ProgramCase{"Library", {{"library.cu"}, {}, "-lcublas"}, 1, 1},
        ProgramCase{"SeveralFiles", {{"files/main.cu", "files/util/main.cu"}}, 3},
        ProgramCase{"SeparateCompilation", {{"separate.cu", "separate_part.cu"}, {}, "-rdc=true"}, 1},
        ProgramCase{"WindowsFile", {{"verbatim/a folder/my kérnel.cu"}}, 1}, ProgramCase{"NoSync", {{"no_sync.cu"}}, 1},
        ProgramCase{"Rejected", {{"rejected.cu"}}, 1, 3}, ProgramCase{"Overrun", {{"overrun.cu"}}, 3}),
    [](const auto& tried) { return tried.param.name; });

using Programs = GpuTest;

std::string lineAt(const Trace& trace, SourceLine where) {
    std::istringstream lines(trace.sources.at(where.file).text);
    std::string line;
    for (std::uint32_t i = 0; i < where.line; ++i) std::getline(lines, line);
    return line;
}

TEST_F(Programs, KernelsHaveTheirPlainNames) {
    const Trace trace = record({{"templates.cu"}, {}, "-rdc=true"});
    std::vector<std::string> names;
    names.reserve(trace.launches.size());
    for (const Launch& launch : trace.launches) names.push_back(trace.kernels[launch.kernel].name);
    EXPECT_THAT(names, ElementsAre("outer::inner::scale<int, 3>", "outer::inner::scale<unsigned int, 5>", "unnamed",
                                   "fileLocal", "add", "add", "plainName"));
}

TEST_F(Programs, AnEditChangesTheSiteThatItNames) {
    RecordRequest request = requestFor({{"two_sites.cu"}});
    request.edits = {"add#2<<<(2,3),10>>>"};
    const Trace trace = record(request);
    EXPECT_EQ(printed(), "92\n");
    EXPECT_EQ(trace.launches.at(0).site, 2U);
    EXPECT_EQ(trace.launches.at(0).shape, (Shape{{2, 3}, {10}, 16}));
    EXPECT_EQ(trace.launches.at(0).unedited, (Shape{{2}, {32}, 16}));
    EXPECT_THAT(lineAt(trace, trace.launches.at(0).where), HasSubstr("<<<2, 32, 16>>>"));

    request.edits = {"add#3<<<1,1>>>"};
    EXPECT_THROW(record(request), Error);
}

TEST_F(Programs, EventsWaitsPollsAndRangesAreKept) {
    const Trace trace = record({{"events.cu"}});
    EXPECT_THAT(trace.streams,
                ElementsAre(Stream{}, Stream{Stream::Kind::NonBlocking}, Stream{Stream::Kind::Blocking, -1}));
    const auto callOf = [&](Call::Kind kind) {
        return *std::find_if(trace.calls.begin(), trace.calls.end(),
                             [&](const Call& call) { return call.kind == kind; });
    };
    EXPECT_EQ(callOf(Call::Kind::EventRecord).stream, 1U);
    EXPECT_EQ(callOf(Call::Kind::StreamWaitsForEvent).stream, 2U);
    EXPECT_EQ(callOf(Call::Kind::StreamWaitsForEvent).event, 0U);
    EXPECT_GT(callOf(Call::Kind::Query).repeats, 10U);
    EXPECT_THAT(lineAt(trace, callOf(Call::Kind::StreamWait).where), HasSubstr("cudaStreamSynchronize"));
    ASSERT_EQ(trace.ranges.size(), 1U);
    EXPECT_EQ(trace.ranges[0].name, "both kernels");
    EXPECT_EQ(trace.ranges[0].thread, 0U);
    EXPECT_GE(trace.ranges[0].endNs, trace.launches.at(1).endNs);
}

TEST_F(Programs, PerThreadStreamsAreToldApart) {
    const Trace trace = record({{"host_threads.cu"}, {}, "-O2 --default-stream per-thread"});
    std::set<Index> streams;
    for (const Launch& launch : trace.launches) {
        streams.insert(launch.stream);
        EXPECT_EQ(trace.streams[launch.stream].kind, Stream::Kind::PerThread);
    }
    EXPECT_EQ(streams.size(), 4U);
}

TEST_F(Programs, EachGpuKeepsItsOwnLaunches) {
    const Trace trace = record({{"every_gpu.cu"}});
    ASSERT_EQ(trace.devices.size(), findGpus().visible.size());
    for (const Launch& launch : trace.launches) EXPECT_EQ(trace.streams[launch.stream].device + 1, launch.shape.grid.x);
}

TEST_F(Programs, PrintedTextIsTiedToItsThread) {
    const Trace trace = record({{"prints.cu"}});
    const Launch& speak = trace.launches.at(0);
    EXPECT_EQ(speak.printCalls, 240U);
    EXPECT_EQ(speak.printsDelivered, 240U);
    for (const Print& print : speak.prints) {
        const OutputLine& line = trace.output.at(print.output);
        EXPECT_EQ(std::stoul(line.text.substr(line.text.find(' '))), print.block * 40 + print.thread);
        EXPECT_LT(print.timeNs, line.deliveredNs);
    }
    EXPECT_EQ(trace.output.at(0).channel, OutputLine::Channel::Host);
    EXPECT_EQ(trace.launches.at(1).printsDelivered, 12U);
}

TEST_F(Programs, AScriptGetsItsTimelines) {
    if (!capture({.words = {"/bin/sh", "-c", "python3 -c 'import torch'"}}).status.succeeded())
        GTEST_SKIP() << "There is no PyTorch.";
    const Trace trace = record(
        {.command = {"python3", "-c", "import torch; a = torch.ones(256, 256).cuda(); print(int((a @ a).sum()))"}});
    EXPECT_EQ(printed(), "16777216\n");
    ASSERT_GE(trace.launches.size(), 2U);
    EXPECT_GE(trace.transfers.size(), 2U);
    for (const Launch& launch : trace.launches) {
        EXPECT_NE(launch.call, none);
        EXPECT_THAT(launch.note, HasSubstr("did not compile"));
    }
}

TEST_F(Programs, ProbesAreCleanUnderComputeSanitizer) {
    const auto sanitizer = findToolkit().nvcc.parent_path() / "compute-sanitizer";
    if (!exists(sanitizer)) GTEST_SKIP() << "There is no compute-sanitizer.";
    const TemporaryDir folder;
    buildInstrumented({.nvcc = findToolkit().nvcc,
                       .sources = {canonical(sourceDir() / "tests/gpu/programs/twins_alone.cu")},
                       .flags = {"-arch=native", "-std=c++20", "-lcuda", "-I" + (sourceDir() / "app").string()},
                       .output = folder.path() / "program"});
    for (const char* tool : {"memcheck", "racecheck", "synccheck", "initcheck"}) {
        const Captured checked =
            capture({.words = {sanitizer, "--error-exitcode", "9", "--tool", tool, folder.path() / "program"}});
        EXPECT_TRUE(checked.status.succeeded()) << checked.output;
        EXPECT_THAT(checked.output, ::testing::ContainsRegex("(cudaSuccess\n2 0.500000\ncudaSuccess\n){4}"));
    }
}

} // namespace
} // namespace warpsight::testing
