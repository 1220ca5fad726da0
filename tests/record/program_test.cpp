#include "record/program.h"

#include "protocol/requests.h"
#include "record/raw_run.h"
#include "record/runner.h"
#include "trace/files.h"

#include <gmock/gmock.h>

#include <future>

namespace warpsight {
namespace {

using ::testing::HasSubstr;

class ProgramBuild : public ::testing::Test {
protected:
    void SetUp() override {
        if (!m_toolkit.advice.empty()) GTEST_SKIP() << m_toolkit.advice;
        setenv("XDG_CACHE_HOME", (folder() / "cache").c_str(), 1);
    }

    void TearDown() override { unsetenv("XDG_CACHE_HOME"); }

    Program build(const std::string& source) {
        const RecordRequest request{.files = programFiles({{folder() / "my program.cu", source}}, "")};
        return buildProgram(request, m_toolkit, {{.device = {.computeMajor = 8}}}, {}, [&] { ++m_compiles; });
    }

    const std::filesystem::path& folder() const { return m_folder.path(); }
    int compiles() const { return m_compiles; }

private:
    Toolkit m_toolkit = findToolkit();
    TemporaryDir m_folder;
    std::atomic<int> m_compiles = 0;
};

TEST_F(ProgramBuild, IsCachedUntilAnyFileThatItReadChanges) {
    const std::string source =
        "#define NAME \"hidden.h\"\n#include NAME\n__global__ void k() { int unused; }\nint main() { return CODE; }\n";
    writeFile(folder() / "hidden.h", "#define CODE 0\n");
    build(source);
    const Program cached = build(source);
    EXPECT_EQ(compiles(), 1);
    ASSERT_EQ(cached.warnings.size(), 1U);
    EXPECT_EQ(cached.warnings[0].line, 3U);
    EXPECT_EQ(cached.manifest.sources.at(0).name, "my program.cu");

    writeFile(folder() / "hidden.h", "#define CODE 10\n");
    build(source);
    EXPECT_EQ(compiles(), 2);
}

TEST_F(ProgramBuild, TwoAtOnceShareTheOneThatEndsFirst) {
    const std::string source = "int main() {}\n";
    auto other = std::async(std::launch::async, [&] { return build(source); });
    const Program own = build(source);
    EXPECT_EQ(own.manifest.paths, other.get().manifest.paths);
}

TEST_F(ProgramBuild, CodeInAnInlineFunctionIsOnTheUsersLine) {
    const Program program = build("struct Own {\n  static int twice(int n) { return 2 * n; }\n};\nint main(int n, "
                                  "char**) { return Own::twice(n); }\n");
    const std::string names = capture({.words = {"nm", program.executable}}).output;
    const std::size_t line = names.rfind('\n', names.find("_ZN3Own5twiceEi")) + 1;
    const std::uint32_t address = std::stoul(names.substr(line), nullptr, 16);
    EXPECT_EQ(Symbols().linesOf(program, {address})[address], (SourceLine{0, 2}));
}

TEST_F(ProgramBuild, ErrorsLandOnTheUsersOwnLines) {
    writeFile(folder() / "part.h", "\n\nint broken = nothing;\n");
    try {
        build("#include \"part.h\"\nint main() { return missing; }\n");
        FAIL() << "It compiled.";
    } catch (const CompileError& error) {
        ASSERT_EQ(error.diagnostics.size(), 2U);
        EXPECT_EQ(error.diagnostics[0].path, folder() / "part.h");
        EXPECT_EQ(error.diagnostics[0].line, 3U);
        EXPECT_EQ(error.diagnostics[1].path, folder() / "my program.cu");
        EXPECT_THAT(error.diagnostics[1].message, HasSubstr("missing"));
    }
}

TEST(Diagnostics, AreReadFromBothCompilers) {
    const auto found = parseDiagnostics("a (2).cu(12): warning #177-D: unused: x\n  int x;\n"
                                        "/b/c.h:3:10: fatal error: d.h: No such file\nnvcc fatal   : no\n",
                                        "/a");
    ASSERT_EQ(found.size(), 2U);
    EXPECT_EQ(std::tie(found[0].path, found[0].line, found[0].message, found[0].isError),
              std::tuple("/a/a (2).cu", 12, "unused: x", false));
    EXPECT_EQ(std::tie(found[1].path, found[1].line, found[1].message, found[1].isError),
              std::tuple("/b/c.h", 3, "d.h: No such file", true));
}

/// A command that never touches CUDA runs under the same watch, so these need no GPU.
Run::Ending endingOf(const std::string& script, std::string& printed, double timeoutSeconds = 20) {
    Runner runner({.words = {"/bin/sh", "-c", script}, .input = "typed\n", .mode = raw::Mode::Injected});
    Symbols symbols;
    raw::Usage usage{};
    const RunOrders orders{.timeoutSeconds = timeoutSeconds,
                           .onOutput = [&](std::string_view bytes, bool) { printed += bytes; }};
    const std::string_view log = runner.run(orders, {}, symbols, usage);
    return RawRun(log).all<raw::EndRecord>().at(0)->ending;
}

TEST(Runner, PassesInputAndOutputAndTellsHowTheProgramEnded) {
    std::string printed;
    EXPECT_EQ(endingOf("cat", printed), Run::Ending::Exited);
    EXPECT_EQ(printed, "typed\n");
    EXPECT_EQ(endingOf("kill -SEGV $$", printed), Run::Ending::Crashed);
}

TEST(Runner, ATimeoutKillsAllThatTheProgramStarted) {
    std::string child;
    EXPECT_EQ(endingOf("sleep 20 & printf $!; wait", child, 0.5), Run::Ending::TimedOut);
    const auto isAlive = [&] { return std::filesystem::exists("/proc/" + child + "/exe"); };
    for (int i = 0; i < 200 && isAlive(); ++i) usleep(10'000);
    EXPECT_FALSE(isAlive());
}

} // namespace
} // namespace warpsight
