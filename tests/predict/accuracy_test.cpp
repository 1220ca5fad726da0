// Predictions against measurements on an H100.
#include "predict/sandbox_cases.h"
#include "support/paths.h"
#include "trace/files.h"
#include "trace/warp_file.h"

#include <fmt/core.h>
#include <gmock/gmock.h>
#include <zstd.h>

#include <algorithm>
#include <map>
#include <set>
#include <sstream>

namespace warpsight::testing {
namespace {

struct PlacedRun {
    MeasuredCase measured;
    std::multiset<int> smsOfFirstKernel;
};

/// By case and run. The file has a row for each block.
std::map<std::pair<std::string, int>, PlacedRun> readPlacements() {
    const std::string packed = readFile(fixture("predict/h100-placements.csv.zst"));
    std::string text(ZSTD_getFrameContentSize(packed.data(), packed.size()), '\0');
    ZSTD_decompress(text.data(), text.size(), packed.data(), packed.size());
    std::ranges::replace(text, ',', ' ');
    std::istringstream rows(text.substr(text.find('\n')));
    std::map<std::pair<std::string, int>, PlacedRun> runs;
    for (std::string name; rows >> name;) {
        std::array<int, 12> row{};
        for (int& value : row) rows >> value;
        const auto [run, kernel, blocks, threads, shared, registers, us, priority, block, sm, startNs, endNs] = row;
        PlacedRun& placed = runs[{name, run}];
        if (block == 0) {
            placed.measured.launches.push_back(
                fmt::format("blocks={},threads={},shared={},us={},priority={}", blocks, threads, shared, us, priority));
            placed.measured.endsNs.push_back(0);
        }
        placed.measured.endsNs.back() = std::max<Nanos>(placed.measured.endsNs.back(), endNs);
        if (kernel == 0) placed.smsOfFirstKernel.insert(sm);
    }
    return runs;
}

std::set<Nanos> blockStartsMs(const Trace& trace, Index launch) {
    std::set<Nanos> starts;
    for (const Stamp& warp : trace.launches[launch].warps) starts.insert(warp.startNs / 1'000'000);
    return starts;
}

TEST(Accuracy, EveryRecordedPlacementEndsOnTime) {
    const auto runs = readPlacements();
    ASSERT_EQ(runs.size(), 75U);
    for (const auto& [name, run] : runs) EXPECT_TRUE(isPredicted(run.measured)) << name.first;
    for (const char* oneWave : {"ten", "two-fit", "hn-2", "hn-8", "h1-2", "h1-12"}) {
        const PlacedRun& run = runs.at({oneWave, 0});
        const Launch first = predictSandbox(run.measured.launches).launches.front();
        std::multiset<int> sms;
        for (std::size_t warp = 0; warp < first.warps.size(); warp += first.shape.warpsPerBlock())
            sms.insert(first.warps[warp].sm);
        EXPECT_EQ(sms, run.smsOfFirstKernel) << oneWave;
    }
}

TEST(Accuracy, MostRandomCasesEndOnTime) {
    // The same launches do not always end the same way on the GPU, so no model has them all.
    for (const auto& [file, count, leastShare] :
         {std::tuple("h100-recorded-cases.txt", 400U, 0.95), std::tuple("h100-plain-cases.txt", 383U, 0.91)}) {
        const std::vector<MeasuredCase> cases = readMeasuredCases(fixture("predict") / file);
        ASSERT_EQ(cases.size(), count);
        EXPECT_GE(std::ranges::count_if(cases, isPredicted), leastShare * count) << file;
    }
}

TEST(Accuracy, ARecordingPredictsItsOwnTimes) {
    for (const char* name : {"sandbox/three-priorities", "waves/uneven", "occupancy/shared", "grid-stride/many"}) {
        const Trace trace = loadTrace(resourceDir() / "lessons" / (std::string(name) + ".warp"));
        EXPECT_LE(worstError({{}, kernelEndsNs(trace)}, predict(trace, {})), allowedError) << name;
    }
}

TEST(Accuracy, HigherPrioritiesTakeTheRoomThatComesFree) {
    const Trace trace =
        predictSandbox({"blocks=528,threads=1024,us=50000", "blocks=1056,threads=1024,us=50000,priority=-1,at=20000",
                        "blocks=1056,threads=1024,us=50000,priority=-1,at=50000"});
    EXPECT_THAT(blockStartsMs(trace, 0), ::testing::ElementsAre(0, 450));
    EXPECT_THAT(blockStartsMs(trace, 1), ::testing::ElementsAre(50, 100, 150, 200));
    EXPECT_THAT(blockStartsMs(trace, 2), ::testing::ElementsAre(250, 300, 350, 400));
}

TEST(Accuracy, NothingCutsAhead) {
    const Trace trace = predictSandbox({"blocks=527,threads=512,us=100000", "blocks=132,threads=1024,us=50000,at=25000",
                                        "blocks=1,threads=256,us=50000,at=50000"});
    EXPECT_THAT(blockStartsMs(trace, 1), ::testing::ElementsAre(100));
    EXPECT_THAT(blockStartsMs(trace, 2), ::testing::ElementsAre(100));
}

TEST(Accuracy, SmallBlocksCrowdOnToTheOneEmptySm) {
    const Trace trace = predictSandbox({"blocks=131,threads=1024,us=300", "blocks=8,threads=32,us=100"});
    for (const Stamp& warp : trace.launches[1].warps) EXPECT_EQ(warp.sm, 123U);
}

} // namespace
} // namespace warpsight::testing
