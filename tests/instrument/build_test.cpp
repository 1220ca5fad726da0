#include "instrument/build.h"

#include "instrument/assemble_twins.h"
#include "instrument/launch_sites.h"
#include "raw/kernel_name.h"
#include "record/machine.h"
#include "support/paths.h"
#include "trace/files.h"

#include <gmock/gmock.h>

namespace warpsight {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

class Build : public ::testing::Test {
protected:
    void SetUp() override {
        if (!m_toolkit.advice.empty()) GTEST_SKIP() << m_toolkit.advice;
    }

    Manifest build(const std::filesystem::path& source, const std::vector<std::string>& flags) const {
        const auto output = folder() / "out";
        EXPECT_THAT(buildInstrumented(
                        {.nvcc = m_toolkit.nvcc, .sources = {canonical(source)}, .flags = flags, .output = output})
                        .warnings,
                    Not(HasSubstr("warpsight")));
        return decodeManifest(readFile(manifestPath(output)));
    }

    const std::filesystem::path& folder() const { return m_folder.path(); }

private:
    Toolkit m_toolkit = findToolkit();
    TemporaryDir m_folder;
};

TEST_F(Build, AJumpToADebugLabelKeepsItsTarget) {
    const Manifest manifest =
        build(testing::sourceDir() / "tests/gpu/programs/cooperative.cu", {"-arch=sm_90", "-G", "-cubin"});
    ASSERT_FALSE(manifest.kernels.empty());
    for (const auto& [mangled, kernel] : manifest.kernels) EXPECT_EQ(kernel.noTwins, "") << mangled;
}

TEST_F(Build, TwinsAssembleForOldAndNewGpusOptimisedOrNot) {
    for (const auto& flags :
         std::vector<std::vector<std::string>>{{"-arch=sm_75"}, {"-arch=sm_90", "-G"}, {"-arch=sm_90", "-rdc=true"}}) {
        std::vector<std::string> cubin = flags;
        cubin.emplace_back("-cubin");
        const Manifest manifest = build(testing::fixture("ptx/awkward.cu"), cubin);
        const std::string code = readFile(folder() / "out");
        std::map<std::string, std::uint32_t> lines;
        for (const auto& [mangled, kernel] : manifest.kernels) {
            lines[raw::kernelName(mangled)] = kernel.where.line;
            EXPECT_EQ(kernel.noTwins, "");
            for (std::size_t twin = 0; twin < 3; ++twin)
                EXPECT_NE(code.find(".text." + mangled + raw::twinSuffixes[twin].data()), std::string::npos);
        }
        EXPECT_EQ(lines, (std::map<std::string, std::uint32_t>{{"bounded<int>", 11}, {"empty", 19}}));
        ASSERT_EQ(manifest.prints.size(), 1U);
        EXPECT_EQ(manifest.prints[0].format, "eight, in thread %d of %s: %f\n");
        EXPECT_EQ(manifest.prints[0].where.line, 6U);
    }
}

TEST_F(Build, AFilesNameIsNeverACommand) {
    const auto source = folder() / "$(touch a) `touch b`; café.cu";
    writeFile(source, "\xEF\xBB\xBF__global__ void k() {}\r\n");
    const Manifest manifest = build(source, {"-cubin", "-arch=sm_80"});
    EXPECT_EQ(manifest.sources.at(0), (SourceFile{source.filename(), "__global__ void k() {}\n"}));
    EXPECT_TRUE(manifest.kernels.at("_Z1kv").where.known());
    EXPECT_FALSE(exists(folder() / "a") || exists(folder() / "b"));
}

TEST_F(Build, AMistakeIsReportedOnceAlthoughBothFrontEndsMeetIt) {
    writeFile(folder() / "a.cu", "__global__ void k() { missing(); }\nint main() {}\n");
    try {
        build(folder() / "a.cu", {});
        FAIL() << "it was built";
    } catch (const BuildError& error) {
        const std::string said = error.what();
        ASSERT_THAT(said, HasSubstr("a.cu(1): error"));
        EXPECT_EQ(said.find("a.cu(1): error"), said.rfind("a.cu(1): error")) << said;
    }
}

TEST_F(Build, TakesAMakefilesFlagsAndGivesOnlyTheKernelsOwnFigures) {
    writeFile(folder() / "a.cu", "__global__ void k(int* p) { *p = 1; }\nint main() {}\n");
    const std::string said = buildInstrumented({.nvcc = findToolkit().nvcc,
                                                .sources = {canonical(folder() / "a.cu")},
                                                .flags = {"-arch=sm_90", "--threads", "2", "-MD", "-Xptxas", "-v"},
                                                .output = folder() / "out"})
                                 .warnings;
    EXPECT_TRUE(exists(folder() / "out"));
    ASSERT_THAT(said, HasSubstr(" registers"));
    EXPECT_EQ(said.find(" registers"), said.rfind(" registers")) << said;
}

TEST_F(Build, OnlyTheRuntimesCallMeansALaunchFromTheDevice) {
    writeFile(folder() / "a.cu", R"(
        __device__ __noinline__ void preLaunchDeviceSetup(int* p) { *p = 1; }
        __global__ void child(int* p) { preLaunchDeviceSetup(p); }
        __global__ void parent(int* p) { child<<<1, 1>>>(p); })");
    const Manifest manifest = build(folder() / "a.cu", {"-arch=sm_90", "-rdc=true", "-cubin"});
    EXPECT_TRUE(manifest.kernels.at("_Z6parentPi").launchesKernels);
    EXPECT_FALSE(manifest.kernels.at("_Z5childPi").launchesKernels);
}

TEST_F(Build, AKernelMayCallAHungrierFunctionInAnotherFile) {
    writeFile(folder() / "far.cu", R"(
        __device__ float far(const float* p) {
            float v[80], sum = 0;
            for (int i = 0; i < 80; ++i) v[i] = ((const volatile float*)p)[i];
            for (int i = 0; i < 80; ++i) sum += v[i] * ((const volatile float*)p)[99 - i];
            return sum;
        })");
    writeFile(folder() / "a.cu", R"(
        __device__ float far(const float* p);
        template <int n> __global__ void k(volatile float* p) {
            float v[n];
            for (int i = 0; i < n; ++i) v[i] = p[i];
            const float scale = far((const float*)p);
            for (int i = 0; i < n; ++i) p[i] = v[i] * scale;
        }
        int main() { k<12><<<1, 1>>>(0); k<14><<<1, 1>>>(0); k<16><<<1, 1>>>(0); k<18><<<1, 1>>>(0); })");
    for (const auto& [mangled, kernel] :
         build(folder() / "a.cu", {"-arch=sm_90", "-rdc=true", folder() / "far.cu"}).kernels)
        EXPECT_EQ(kernel.noTwins, "") << mangled;
}

const std::string twoKernels = ".target sm_80\n.entry good() { ret; }\n.entry bad() { ret; }\n";

TEST(AssembleTwins, ATwinThatFailsIsDroppedAlone) {
    Manifest manifest;
    std::string last;
    const AssembledTwins result =
        assembleTwins(TwinWriter(twoKernels, {raw::Twin::Warps}, manifest), [&](const std::string& ptx) {
            last = ptx;
            const bool fails = ptx.find("bad__warpsight") != std::string::npos;
            return Captured{{false, fails}, fails ? "ptxas error   : Too much parameter space\n" : ""};
        });
    EXPECT_TRUE(result.last.status.succeeded());
    EXPECT_EQ(result.dropped, (std::map<std::string, std::string>{{"bad", "Too much parameter space"}}));
    EXPECT_THAT(last, HasSubstr("good__warpsight"));
}

std::string used(const std::string& name, int count) {
    return "ptxas info    : Compiling entry function '" + name + "' for 'sm_80'\nptxas info    : Used " +
           std::to_string(count) + " registers\n";
}

TEST(AssembleTwins, ALongKernelHasOneTwinWhichIsAssembledOnceAndCapped) {
    std::string body;
    for (int i = 0; i < 1000; ++i) body += "membar.cta;\n";
    for (const auto& [registers, cap] : {std::pair(50, ".maxnreg 56"), {254, ".maxnreg 255"}}) {
        Manifest manifest;
        std::vector<std::string> passes;
        const Captured figures{{}, used("large", registers)};
        assembleTwins(TwinWriter(".target sm_80\n.entry large() {" + body + "}\n",
                                 {raw::Twin::Threads, raw::Twin::Warps, raw::Twin::Warps1D}, manifest),
                      [&](const std::string& ptx) -> const Captured& {
                          passes.push_back(ptx);
                          return figures;
                      });
        EXPECT_THAT(passes,
                    ::testing::ElementsAre(Not(HasSubstr("large__warpsight")),
                                           ::testing::AllOf(HasSubstr(cap), Not(HasSubstr("__warpsight_warps")))));
    }
}

TEST(AssembleTwins, RegistersAreCappedOnlyWhereOccupancyWouldFall) {
    Manifest manifest;
    std::string last;

    assembleTwins(TwinWriter(twoKernels, {raw::Twin::Warps}, manifest), [&](const std::string& ptx) {
        last = ptx;
        return Captured{{},
                        used("good", 12) + used("good__warpsight_warps", 20) + used("bad", 38) +
                            used("bad__warpsight_warps", 42)};
    });
    EXPECT_THAT(last.substr(last.find("bad__warpsight")), HasSubstr(".maxnreg 40"));
    EXPECT_THAT(last.substr(0, last.find("bad__warpsight")), Not(HasSubstr(".maxnreg")));
}

TEST(LaunchSites, AreNumberedByKernelInSourceOrderAcrossFiles) {
    const auto launch = [](const std::string& name) {
        return "(__cudaPushCallConfiguration(1, 2)) ? (void)0 : " + name + "(p); ";
    };
    const std::string header = "# 3 \"k.cuh\"\n" + launch("add") + "\n";
    const auto isOwn = [](std::string_view file) { return file != "k.cuh"; };
    LaunchSites sites;
    const std::string first =
        sites.mark(header + "# 1 \"a.cu\"\n" + launch("ns::add< int> ") + launch("(mul)") + "\n", isOwn);
    const std::string second = sites.mark(header + "# 1 \"b.cu\"\n" + launch("add"), isOwn);
    EXPECT_THAT(first, ::testing::ContainsRegex(R"("add", 1, false.*"add", 2, true.*"mul", 1, true)"));
    EXPECT_THAT(second, ::testing::ContainsRegex(R"("add", 1, false.*"add", 3, true)"));
}

TEST(KernelName, DropsParametersAndTwinSuffixes) {
    EXPECT_EQ(raw::kernelName("_ZN2ns1kIiEEvPT___warpsight_warps1d"), "ns::k<int>");
    EXPECT_EQ(raw::kernelName("_Z5applyPFiiE"), "apply");
    EXPECT_EQ(raw::kernelName("_ZN12_GLOBAL__N_11kEv"), "k");
    EXPECT_EQ(raw::kernelName("__nv_static_24__051da802_6_a_b_cu__Z1fi__Z1gPi"), "g");
    EXPECT_EQ(raw::kernelName("plain__warpsight_threads"), "plain");
}

} // namespace
} // namespace warpsight
