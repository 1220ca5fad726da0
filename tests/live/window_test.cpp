// The window with the real recorder behind it. These need a GPU and nvcc, and are skipped where there is none.
#include "gui/support/window_test.h"

#include "analysis/explanation.h"
#include "analysis/moment.h"
#include "analysis/pacing.h"
#include "gui/editor/code_edit.h"
#include "gui/window/features.h"
#include "support/loopback_ssh.h"
#include "support/paths.h"

#include <QApplication>
#include <QClipboard>
#include <QLineEdit>
#include <QListWidget>
#include <QSignalSpy>
#include <QSpinBox>

namespace warpsight::testing {
namespace {

using ::testing::Contains;
using ::testing::Field;
using ::testing::HasSubstr;

class LiveWindowTest : public WindowTest {
protected:
    void SetUp() override {
        WindowTest::SetUp();
        startRecorder(window);
        const std::optional<Hello>& hello = window.workbench().recorder().hello();
        ASSERT_TRUE(QTest::qWaitFor([&] { return hello.has_value(); }, 60'000));
        const Hello said = hello.value_or(Hello{});
        if (!said.device || !said.canCompile) GTEST_SKIP() << said.advice;
        sms = said.device.value_or(Device{}).smIds.size();
    }

    void openProgram(const char* name) { open(qt((sourceDir() / "tests/gpu/programs" / name).string())); }

    /// Presses Run, and pauses the new trace where it is busiest.
    void run() {
        const TraceIndexPtr before = state().index;
        press(Qt::Key_F5);
        settle(120);
        if (!state().index || state().index == before) throw std::runtime_error("no trace came: " + notice());
        EXPECT_EQ(trace().origin, Trace::Origin::Measured);
        window.player().setPlaying(false);
        window.player().seek(busiestMoment(index(), state().zoom));
    }

    /// A resident warp is on the GPU view in its launch's colour, and a click on the grid selects its block.
    void expectWarpDrawn() {
        const std::vector<PlacedBlock> resident = blocksDuring(index(), instant(state().playheadNs));
        ASSERT_FALSE(resident.empty());
        const BlockRef block = resident.front().ref;
        const QPoint place = pointOf("gpu", warpSubject(index(), block, 0));
        const QColor drawn = view("gpu").grab().toImage().pixelColor(place);
        EXPECT_NEAR(drawn.hue(), state().theme.hueOf(index(), block.launch).hue(), 8);
        EXPECT_GT(drawn.value(), 2 * state().theme.empty.value());
        QTest::mouseClick(&view("grid"), Qt::LeftButton, {}, pointOf("grid", blockSubject(index(), block)));
        EXPECT_EQ(state().selection, blockSubject(index(), block));
    }

    void expectLessonRuns() {
        open("waves/full");
        run();
        const Launch& launch = trace().launches.back();
        EXPECT_EQ(index().sms().size(), sms);
        EXPECT_EQ(warpsRecorded(launch), launch.shape.warpCount());
        expectWarpDrawn();
    }

    void expectFinding(std::string_view id) {
        EXPECT_THAT(index().explanation().findings, Contains(Field(&Finding::id, id)));
    }

    std::size_t sms = 0;
};

TEST_F(LiveWindowTest, StepInsideRecordsTheSelectedBlockInEitherBuild) {
    openProgram("paths.cu");
    run();
    window.player().select(warpSubject(index(), {0, 5}, 1));
    for (const bool asWritten : {true, false}) {
        command(asWritten ? "Step inside as written" : "Step inside as optimised");
        settle(120);
        const LineDetail* lines = trace().launches[0].lines.get();
        ASSERT_NE(lines, nullptr) << notice();
        EXPECT_EQ(lines->asWritten, asWritten);
        EXPECT_THAT(lines->paths, ::testing::Each(Field(&WarpPath::block, 5)));
        EXPECT_TRUE(view("lanes").view().locate(warpSubject(index(), {0, 5}, 3), state()));
        expectFinding("divergence");
    }
    run();
    EXPECT_EQ(trace().launches[0].lines, nullptr);
}

TEST_F(LiveWindowTest, RunsALessonAndShowsTheResult) {
    expectLessonRuns();
    EXPECT_THAT(control("Live runs").toolTip().toStdString(), HasSubstr("Live runs on"));
    EXPECT_THAT(control("Status").accessibleDescription().toStdString(), HasSubstr("Measured"));
    screenshot("live-lesson");
}

TEST_F(LiveWindowTest, RecordsAPastedProgramOnceItCompiles) {
    press(QKeySequence::New);
    QApplication::clipboard()->setText("#include <cstdio>\n"
                                       "__global__ void greet() {\n"
                                       "    for (const long long end = clock64() + 90000; clock64() < end;) {}\n"
                                       "    if (threadIdx.x + threadIdx.y == 0) printf(\"hi %d\\n\", blockIdx.y);\n"
                                       "}\n"
                                       "int main() {\n"
                                       "    greet<<<dim3(5, 3), dim3(10, 10)>>>();\n"
                                       "    cudaDeviceSynchronise();\n"
                                       "}\n");
    press(QKeySequence::Paste);
    press(Qt::Key_F5);
    settle(120);
    screenshot("live-compiler-error");
    ASSERT_FALSE(window.player().hasTrace());
    const auto& messages = control<QListWidget>("Compiler messages");
    ASSERT_GE(messages.count(), 1) << notice();
    EXPECT_THAT(messages.item(0)->text().toStdString(), HasSubstr("Line 8: "));

    auto& code = control<CodeEdit>("Program text");
    ASSERT_TRUE(code.find("nise"));
    QTest::keyClicks(&code, "nize");
    run();
    ASSERT_EQ(trace().launches.size(), 1U);
    EXPECT_EQ(warpsRecorded(trace().launches[0]), 15U * 4);
    EXPECT_EQ(trace().launches[0].where.line, 7U);
    EXPECT_EQ(trace().output.size(), 15U);
    EXPECT_EQ(notice(), "");
    expectWarpDrawn();
    screenshot("live-program");
}

TEST_F(LiveWindowTest, SlidersRunOnAnotherMachine) {
    if (!LoopbackSsh::isAvailable()) GTEST_SKIP() << "OpenSSH's server is not installed.";
    const LoopbackSsh ssh;
    runThrough(qt(ssh.via() + " " + (installDir() / "bin/warpsight").string()));
    openProgram("two_sites.cu");
    run();
    auto& blocks = control<QSpinBox>("Grid x");
    for (const std::uint32_t count : {7U, 300U}) {
        blocks.setValue(static_cast<int>(count));
        settle();
        EXPECT_EQ(trace().origin, Trace::Origin::Measured);
        EXPECT_EQ(trace().launches.at(0).shape.grid.x, count);
        EXPECT_EQ(warpsRecorded(trace().launches[0]), trace().launches[0].shape.warpCount());
    }
}

TEST_F(LiveWindowTest, LivesThroughAFault) {
    openProgram("fault.cu");
    whenAsked([](QWidget& dialog) {
        QTest::keyClicks(dialog.findChild<QLineEdit*>(), "address");
        QTest::keyClick(&dialog, Qt::Key_Return);
    });
    command("Program options");
    ASSERT_TRUE(QTest::qWaitForWindowActive(&window));
    run();
    screenshot("live-fault");
    EXPECT_EQ(trace().runs[0].deviceFault, "cudaErrorIllegalAddress");
    expectFinding("device-fault");
    expectLessonRuns();
}

TEST_F(LiveWindowTest, StopEndsAHang) {
    openProgram("hang.cu");
    const QSignalSpy printed(&window.workbench().recorder(), &RecorderClient::printed);
    press(Qt::Key_F5);
    ASSERT_TRUE(QTest::qWaitFor([&] { return !printed.empty() || !window.workbench().status(); }, 120'000));
    QTest::qWait(300);
    screenshot("live-hanging");
    press({"Shift+F5"});
    settle();
    ASSERT_TRUE(window.player().hasTrace()) << notice();
    screenshot("live-stopped");
    EXPECT_EQ(trace().runs[0].ending, Run::Ending::Stopped);
    expectFinding("timeout");
    expectLessonRuns();
}

} // namespace
} // namespace warpsight::testing
