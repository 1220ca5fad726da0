// Every failure leaves a trace and a sentence, and the next run works.
#include "gpu/gpu_test.h"
#include "support/paths.h"
#include "trace/files.h"
#include "trace/warp_file.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <csignal>
#include <thread>

namespace warpsight::testing {
namespace {

using Status = Launch::Status;

class Failures : public GpuTest {
protected:
    void TearDown() override {
        if (!IsSkipped()) expectWhole(record({.lesson = "sandbox", .arguments = {"blocks=2"}}).launches.at(0));
    }

    static void expectFinding(const Trace& trace, const std::string& id, std::uint32_t line) {
        const TemporaryDir folder;
        saveTrace(trace, folder.path() / "trace.warp");
        const auto findings = nlohmann::json::parse(
            capture({.words = {installDir() / "bin/warpsight", "report", "--json", folder.path() / "trace.warp"}})
                .output)["findings"];
        const auto matches = [&](const nlohmann::json& finding) {
            return finding["id"] == id && finding["line"] == line;
        };
        EXPECT_TRUE(std::any_of(findings.begin(), findings.end(), matches))
            << id << " at line " << line << " in " << findings;
    }

    static std::size_t count(const Launch& launch, Stamp::State state) {
        return std::count_if(launch.warps.begin(), launch.warps.end(),
                             [&](const Stamp& warp) { return warp.state == state; });
    }

    void expectHang(const Trace& trace) const {
        ASSERT_EQ(trace.launches.size(), 3U);
        expectWhole(trace.launches[0]);
        const Launch& stuck = trace.launches[1];
        EXPECT_EQ(stuck.status, Status::Unfinished);
        EXPECT_EQ(count(stuck, Stamp::Complete), 32U);
        EXPECT_EQ(count(stuck, Stamp::Entered), device().smIds.size() * (device().warpsPerSm / 32) * 32);
        EXPECT_EQ(count(stuck, Stamp::Missing), 10U * 32);
        EXPECT_EQ(trace.launches[2].status, Status::NotStarted);
        EXPECT_EQ(trace.output.at(0).text, "waiting");
    }
};

TEST_F(Failures, RejectedLaunchesAreExplainedUnchecked) {
    const Trace trace = record({{"rejected.cu"}});
    for (std::size_t i = 0; i < 3; ++i) {
        EXPECT_EQ(trace.launches.at(i).status, Status::Rejected);
        expectFinding(trace, "rejected-launch", 7 + i);
    }
}

TEST_F(Failures, OutputThatNoSyncDeliversIsShownAsLost) {
    const Trace trace = record({{"no_sync.cu"}});
    EXPECT_TRUE(trace.runs[0].leftUnwaited);
    ASSERT_EQ(trace.output.size(), 3U);
    EXPECT_FALSE(trace.output[0].rescued);
    EXPECT_TRUE(trace.output[1].rescued && trace.output[2].rescued);
    expectFinding(trace, "missing-sync", trace.launches.at(0).where.line);
}

TEST_F(Failures, AFaultIsTiedToItsKernelAndToTheCallThatReportedIt) {
    for (const auto& [argument, error] :
         {std::pair("address", "cudaErrorIllegalAddress"), std::pair("assert", "cudaErrorAssert")}) {
        const Trace trace = record({{"fault.cu"}, {argument}});
        EXPECT_EQ(trace.runs[0].code, 5);
        EXPECT_EQ(trace.runs[0].deviceFault, error);
        EXPECT_EQ(trace.calls.at(trace.runs[0].faultCall).name, "cudaMemcpy");
        expectWhole(trace.launches.at(0));
        EXPECT_EQ(trace.launches.at(1).status, Status::Faulted);
        EXPECT_EQ(count(trace.launches.at(1), Stamp::Entered), 16U);
        EXPECT_EQ(trace.launches.at(2).status, Status::NotStarted);
        expectFinding(trace, "device-fault", trace.launches.at(1).where.line);
    }
}

class Hang : public Failures, public ::testing::WithParamInterface<const char*> {};

TEST_P(Hang, ShowsWhoWasResidentAndWhoWaited) {
    RecordRequest request = requestFor({{"hang.cu"}, {GetParam()}});
    request.timeoutSeconds = 5;
    const Trace trace = record(request);
    // A plain run would have ended at its exit; only the collector waited.
    const bool exits = GetParam() == std::string_view("exit");
    EXPECT_EQ(trace.runs[0].ending, exits ? Run::Ending::Exited : Run::Ending::TimedOut);
    expectHang(trace);
    expectFinding(trace, exits ? "missing-sync" : "timeout", trace.launches.at(1).where.line);
}

INSTANTIATE_TEST_SUITE_P(WhileTheHostWaitsIn, Hang,
                         ::testing::Values("copy", "async", "device", "stream", "free", "reset", "exit"),
                         [](const auto& each) { return std::string(each.param); });

TEST_F(Failures, CtrlCKeepsTheTraceAndLeavesNothingBehind) {
    const TemporaryDir folder;
    const TemporaryDir scratch;
    const Descriptor output = Descriptor::inMemory();
    const Process cli({.words = {installDir() / "bin/warpsight", "record", sourceDir() / "tests/gpu/programs/hang.cu",
                                 "-o", "out.warp"},
                       .environment = {"TMPDIR=" + scratch.path().string(), "XDG_CACHE_HOME=" + folder.path().string()},
                       .directory = folder.path(),
                       .output = output.number()});
    for (int i = 0; i < 6000 && output.size() == 0 && !cli.poll(); ++i)
        std::this_thread::sleep_for(std::chrono::milliseconds(10));
    std::this_thread::sleep_for(std::chrono::milliseconds(500));
    kill(cli.id(), SIGINT);
    ASSERT_TRUE(cli.wait().succeeded());

    const Trace trace = loadTrace(folder.path() / "out.warp");
    EXPECT_EQ(trace.runs[0].ending, Run::Ending::Stopped);
    expectHang(trace);
    EXPECT_TRUE(is_empty(scratch.path()));
    std::error_code unreadable;
    for (const auto& process : std::filesystem::directory_iterator("/proc"))
        EXPECT_FALSE(read_symlink(process.path() / "exe", unreadable).string().starts_with(folder.path().string()));
}

TEST_F(Failures, AHostCrashKeepsAllThatHadFinished) {
    for (const auto& [argument, signal] : {std::pair("abort", SIGABRT), std::pair("null", SIGSEGV)}) {
        const Trace trace = record({{"host_crash.cu"}, {argument}});
        EXPECT_EQ(trace.runs[0].ending, Run::Ending::Crashed);
        EXPECT_EQ(trace.runs[0].code, signal);
        expectWhole(trace.launches.at(0));
        EXPECT_EQ(trace.output.at(0).text, "before");
    }
}

TEST_F(Failures, PastTheBudgetLaunchesKeepTheirBarsAndNewKernelsTheirWarps) {
    const Trace trace = record({{"big.cu"}, {"2000"}});
    ASSERT_EQ(trace.launches.size(), 2001U);
    expectWhole(trace.launches.front());
    expectWhole(trace.launches.back());
    EXPECT_EQ(trace.launches.front().warps.size(), 8'388'608U);
    for (std::size_t i = 1; i < 2000; ++i) {
        ASSERT_EQ(trace.launches[i].status, Status::Finished);
        ASSERT_THAT(trace.launches[i].note, ::testing::HasSubstr("a trace holds"));
    }
    expectFinding(trace, "records-dropped", trace.launches[2].where.line);
}

TEST_F(Failures, RepeatsLeaveRoomForEachKernelsFirstLaunch) {
    const Trace trace = record({{"contest.cu"}});
    ASSERT_EQ(trace.launches.size(), 60U);
    for (const std::size_t launch : {0, 4, 20, 40}) expectWhole(trace.launches[launch]);
}

TEST_F(Failures, CallsThatFailUncheckedAreNamed) {
    const Trace trace = record({{"failed_calls.cu"}});
    expectFinding(trace, "failed-call", 11);
    expectFinding(trace, "failed-call", 13);
}

TEST_F(Failures, LaunchesFromTheDeviceAreSaidToBeMissing) {
    const Trace trace = record({{"nested.cu"}, {}, "-rdc=true"});
    ASSERT_EQ(trace.launches.size(), 1U);
    expectWhole(trace.launches[0]);
    EXPECT_THAT(trace.losses, ::testing::ElementsAre(::testing::StartsWith("parent can launch kernels")));
}

TEST_F(Failures, FloodsOfCallsAndOutputAreBounded) {
    const Trace trace = record({{"flood.cu"}});
    EXPECT_EQ(trace.runs[0].ending, Run::Ending::Exited);
    expectWhole(trace.launches.at(0));
    EXPECT_LT(trace.calls.size(), 101'000U);
    EXPECT_LT(trace.output.size(), 100U);
    EXPECT_EQ(trace.output.back().text, "the end");
    EXPECT_EQ(trace.losses.size(), 2U);
}

} // namespace
} // namespace warpsight::testing
