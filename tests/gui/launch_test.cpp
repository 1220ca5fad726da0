#include "gui/compare/compare_window.h"
#include "gui/launch/sweep_plot.h"
#include "gui/support/window_test.h"
#include "predict/gpus.h"
#include "support/trace_builder.h"
#include "trace/files.h"
#include "trace/warp_file.h"

#include <gmock/gmock.h>

#include <QAbstractButton>
#include <QAbstractItemView>
#include <QApplication>
#include <QComboBox>
#include <QLabel>
#include <QLineEdit>
#include <QMenu>
#include <QSettings>
#include <QSlider>
#include <QSpinBox>
#include <QTest>
#include <QToolTip>

namespace warpsight::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

class LaunchPanelTest : public WindowTest {
protected:
    /// work<<<8, 1024>>>, one full wave on the made-up GPU, and then blur<<<(2,2), (16,16)>>>.
    void openRecording(const std::string& lesson = {}, const std::vector<std::string>& arguments = {}) {
        TraceBuilder builder;
        builder.trace().lesson = lesson;
        builder.trace().arguments = arguments;
        builder.launch("work", {{8}, {1024}}, 3000, 100'000);
        if (lesson.empty()) builder.launch("blur", {{2, 2}, {16, 16}}, 105'000, 10'000);
        builder.synchronize();
        saveTrace(builder.build(), folder.path() / "made-up.warp");
        window.workbench().open(qt((folder.path() / "made-up.warp").string()));
        settle();
    }

    void type(const QString& name, const QString& text) {
        QWidget& field = control(name);
        ASSERT_TRUE(field.isVisible() && field.isEnabled()) << name.toStdString();
        QTest::keyClick(&field, Qt::Key_A, Qt::ControlModifier);
        QTest::keyClicks(&field, text);
        QTest::keyClick(&field, Qt::Key_Return);
        settle();
    }

    void click(const QString& name) {
        QTest::mouseClick(&control<QAbstractButton>(name), Qt::LeftButton);
        settle();
    }

    void choose(const QString& name, const QString& entry) {
        auto& chooser = control<QComboBox>(name);
        chooser.showPopup();
        chooser.view()->setCurrentIndex(chooser.model()->index(chooser.findText(entry, Qt::MatchStartsWith), 0));
        QTest::keyClick(chooser.view(), Qt::Key_Return);
        settle();
    }

    const Shape& shape(Index launch = 0) { return trace().launches.at(launch).shape; }
    std::string occupancyText() { return control("Occupancy").accessibleDescription().toStdString(); }
};

TEST_F(LaunchPanelTest, TheFirstPredictionsNoticeLeavesEachControlInItsRow) {
    openRecording();
    const int before = control("Grid x").mapTo(&window, QPoint()).y();
    type("Grid x", "9");
    ASSERT_TRUE(control("Dismiss the notice").isVisible());
    EXPECT_EQ(control("Grid x").mapTo(&window, QPoint()).y(), before);
}

TEST_F(LaunchPanelTest, ATypedValueIsPredictedBesideAGhostAndCanBeUndone) {
    openRecording();
    EXPECT_THAT(occupancyText(), HasSubstr("2 blocks fit on an SM, limited by warp slots"));
    EXPECT_THAT(occupancyText(), HasSubstr("Measured: at most 2, 100% on average"));
    const TraceIndexPtr recording = window.player().state().index;

    type("Grid x", "9");
    EXPECT_EQ(trace().origin, Trace::Origin::Predicted);
    EXPECT_EQ(shape(), (Shape{{9}, {1024}}));
    EXPECT_EQ(window.player().state().ghost, recording);
    EXPECT_THAT(occupancyText(), HasSubstr("a tail of 1 block"));

    type("Shared", "120000");
    EXPECT_THAT(occupancyText(), HasSubstr("limited by shared memory"));
    click("Undo launch change");
    EXPECT_EQ(shape(), (Shape{{9}, {1024}}));
    EXPECT_EQ(control<QSpinBox>("Shared").value(), 0);
    click("Reset launches");
    EXPECT_EQ(window.player().state().index, recording);
    click("Undo launch change");
    EXPECT_EQ(shape().grid.x, 9U);
}

TEST_F(LaunchPanelTest, ADragIsOneStepAndItsNewestValueWins) {
    openRecording();
    const TraceIndexPtr recording = window.player().state().index;
    auto& slider = control<QSlider>("Block x slider");
    QPoint at((slider.width() - 12) * slider.value() / slider.maximum() + 6, slider.height() / 2);
    QTest::mousePress(&slider, Qt::LeftButton, {}, at);
    for (int step = 0; step < 8; ++step) {
        QTest::mouseMove(&slider, at -= QPoint(slider.width() / 12, 0));
        if (step % 3 == 0) settle();
    }
    QTest::mouseRelease(&slider, Qt::LeftButton, {}, at);
    settle();
    EXPECT_LT(shape().block.x, 512U);
    EXPECT_EQ(static_cast<int>(shape().block.x), control<QSpinBox>("Block x").value());
    EXPECT_EQ(window.player().state().ghost, recording);
    slider.setFocus();
    QTest::keySequence(&window, QKeySequence::Undo);
    settle();
    EXPECT_EQ(window.player().state().index, recording);
}

TEST_F(LaunchPanelTest, ANumberIsReadAsTypedOrRefusedWithItsCause) {
    openRecording();
    type("Shared", "4 * 1024");
    EXPECT_EQ(shape().sharedBytes, 4096U);
    for (const auto& [language, grouped, fraction] :
         {std::tuple{QLocale::English, "1,024", "2.5"}, {QLocale::German, "1.024", "2,5"}}) {
        window.setLocale(language);
        type("Grid x", "9");
        type("Grid x", grouped);
        EXPECT_EQ(shape().grid.x, 1024U);
        type("Grid x", fraction);
        EXPECT_EQ(shape().grid.x, 1024U);
        EXPECT_THAT(QToolTip::text().toStdString(), HasSubstr(std::string(fraction) + "': the value must be a whole"));
    }
}

TEST_F(LaunchPanelTest, TheLockKeepsTheTotalOfThreads) {
    openRecording();
    click("Keep the total of threads");
    type("Block x", "1000");
    EXPECT_EQ(shape(), (Shape{{9}, {1000}}));
    type("Block x", "256");
    EXPECT_EQ(shape(), (Shape{{32}, {256}}));
}

TEST_F(LaunchPanelTest, FollowsTheSelectionAndExplainsAnIllegalShape) {
    openRecording();
    EXPECT_FALSE(control("Block y").isVisible());
    window.player().select(blockSubject(*window.player().state().index, {1, 0}));
    type("Block x", "33");
    type("Block y", "32");
    EXPECT_EQ(shape(0), (Shape{{8}, {1024}}));
    EXPECT_EQ(trace().launches[1].status, Launch::Status::Rejected);
    EXPECT_THAT(occupancyText(), HasSubstr("33 x 32 = 1056 threads; the limit is 1024"));

    choose("Launch to change", "work");
    EXPECT_EQ(window.player().state().selection.launch, 0U);
    click("Show y and z");
    type("Grid z", "2");
    EXPECT_EQ(shape().grid, (Dim3{8, 1, 2}));
}

TEST_F(LaunchPanelTest, PredictsOnTheChosenGpuUntilItIsPutBack) {
    openRecording();
    choose("GPU", "T4");
    type("Grid x", "41");
    EXPECT_EQ(trace().devices[0], describedGpu("t4"));
    EXPECT_THAT(occupancyText(), HasSubstr("1 full wave of 40, and a tail of 1 block"));
    choose("GPU", "Same GPU");
    EXPECT_EQ(trace().devices[0].name, "Made-up GPU");
    EXPECT_EQ(shape().grid.x, 41U);
}

TEST_F(LaunchPanelTest, TheSandboxGainsChangesAndLosesLaunches) {
    openRecording("sandbox/two-kernels", {"blocks=8,threads=1024,us=100,stream=1"});
    EXPECT_FALSE(control("Remove this launch").isEnabled());
    click("Add a launch");
    type("Grid x", "3");
    type("Block duration", "50");
    type("Issue time", "20");
    choose("Stream", "Blocking 1");
    choose("Priority", "Priority -2");
    EXPECT_THAT(trace().arguments, ElementsAre("blocks=8,threads=1024,us=100,stream=1,priority=-2",
                                               "blocks=3,threads=1024,us=50,stream=1,priority=-2,at=20"));
    choose("Launch to change", "Launch 1");
    click("Remove this launch");
    ASSERT_EQ(trace().launches.size(), 1U);
    EXPECT_EQ(shape().grid.x, 3U);

    type("Arguments", "blocks=oops");
    EXPECT_THAT(window.findChild<QLabel*>("noticeText")->text().toStdString(), HasSubstr("a number for blocks"));
    type("Arguments", "blocks=5 blocks=6");
    EXPECT_EQ(shape(1).grid.x, 6U);
}

TEST_F(LaunchPanelTest, ALessonRunsLiveWhereThereIsAGpu) {
    connectGpu();
    openRecording("waves/full", {"full"});
    type("Block x", "1025");
    EXPECT_EQ(trace().origin, Trace::Origin::Measured);
    EXPECT_EQ(trace().output.at(0).text, "warm");
    EXPECT_THAT(occupancyText(), HasSubstr("CUDA returned cudaErrorInvalidValue"));
    type("Arguments", "tail \"two words\"");
    EXPECT_THAT(trace().arguments, ElementsAre("tail", "two words"));
    EXPECT_THAT(trace().edits, IsEmpty());
    type("Arguments", R"(tail 'as a shell' a\ b "")");
    EXPECT_THAT(trace().arguments, ElementsAre("tail", "as a shell", "a b", ""));
    type("Arguments", "tail 'open");
    EXPECT_THAT(notice(), HasSubstr("A quote is not closed"));
    EXPECT_EQ(control<QComboBox>("Variant").currentText(), "One full wave");

    type("Grid x", "16");
    choose("GPU", "Classroom");
    EXPECT_EQ(trace().origin, Trace::Origin::Predicted);
    click("Reset launches");
    EXPECT_EQ(shape().grid.x, 8U);
}

TEST_F(LaunchPanelTest, AMeasurementIsLaidBesideItsPrediction) {
    connectGpu();
    openRecording("waves/full");
    type("Grid x", "9");
    auto* menu = window.findChild<QMenu*>("compareMenu");
    menu->popup({});
    QTest::keyClick(menu, Qt::Key_R);
    settle();
    auto& compare = dynamic_cast<CompareWindow&>(*window.findChild<QWidget*>("compareWindow"));
    ASSERT_TRUE(QTest::qWaitFor([&] { return compare.comparison() != nullptr; }));
    EXPECT_EQ(compare.player(0).state().trace().origin, Trace::Origin::Measured);
    const Trace& predicted = compare.player(1).state().trace();
    EXPECT_EQ(predicted.launches[0].shape.grid.x, 9U);
    EXPECT_THAT(control<QLabel>("What the prediction assumes").text().toStdString(), HasSubstr("whatever their size"));
}

TEST_F(LaunchPanelTest, AUsersProgramRunsOnASliderOnlyAfterTheyHaveRunIt) {
    connectGpu();
    openRecording();
    window.workbench().program().files = {{(folder.path() / "mine.cu").string(), "int main() {}"}};
    type("Grid x", "9");
    EXPECT_EQ(trace().origin, Trace::Origin::Predicted);
    EXPECT_THAT(control<QLabel>("How changes are run").text().toStdString(), HasSubstr("until you have run"));

    QTest::keyClick(&window, Qt::Key_F5);
    settle();
    EXPECT_EQ(trace().output.at(0).text, "cold");
    type("Grid x", "10");
    EXPECT_EQ(trace().output.at(0).text, "warm");
    EXPECT_EQ(shape().grid.x, 10U);
}

TEST_F(LaunchPanelTest, ASweepPlotsItsRangeAndAClickOpensThatRun) {
    for (const Trace::Origin origin : {Trace::Origin::Predicted, Trace::Origin::Measured}) {
        if (origin == Trace::Origin::Measured) connectGpu();
        openRecording("waves/full");
        click("Sweep");
        choose("What to sweep", "Block count");
        control<QSpinBox>("Sweep from").setValue(7);
        control<QSpinBox>("Sweep to").setValue(10);
        click("Start or stop the sweep");

        auto& plot = control<SweepPlot>("Sweep plot");
        QTest::mouseClick(&plot, Qt::LeftButton, {}, {qRound(plot.xOf(2)), plot.height() / 2});
        settle();
        EXPECT_THAT(plot.accessibleDescription().toStdString(),
                    ::testing::ContainsRegex("9 blocks: 20[01].* in 3 launches"));
        EXPECT_EQ(shape().grid.x, 9U);
        EXPECT_EQ(trace().origin, origin);
        EXPECT_EQ(control<QSpinBox>("Grid x").value(), 9);
    }
}

} // namespace
} // namespace warpsight::testing
