// The views that say why: findings, waits, orders and comparisons, on H100 recordings.
#include "analysis/explanation.h"
#include "gui/compare/compare.h"
#include "gui/compare/compare_window.h"
#include "gui/support/window_test.h"
#include "support/paths.h"

#include <QLabel>
#include <QMenu>
#include <QSpinBox>

#include <algorithm>

namespace warpsight::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

class ReasonsTest : public WindowTest {
protected:
    void openCase(const std::string& name) { open(qt(fixture("findings/" + name + ".warp").string())); }

    const Finding& finding(std::string_view id) {
        const std::vector<Finding>& findings = index().explanation().findings;
        return findings.at(std::ranges::find(findings, id, &Finding::id) - findings.begin());
    }

    CompareWindow& comparison() {
        settle();
        auto* compare = dynamic_cast<CompareWindow*>(window.findChild<QWidget*>("compareWindow"));
        if (!compare || !QTest::qWaitFor([&] { return compare->comparison() != nullptr; }))
            throw std::runtime_error("nothing is being compared");
        return *compare;
    }
};

TEST_F(ReasonsTest, EachWaitIsNamedOnTheTimeline) {
    window.resize(1920, 1080);
    for (const auto& [name, id, words] : {std::tuple{"no-room", "wait-no-room", "no room"},
                                          {"default-stream", "wait-default-stream", "default stream"},
                                          {"event", "wait-event", "event"},
                                          {"stream-order", "wait-stream-order", "next is waiting"},
                                          {"priority", "wait-priority", "priority"},
                                          {"copy-engine", "wait-copy-engine", "copy engine"},
                                          {"pageable", "pageable-copy", "pageable"},
                                          {"first-launch-load", "first-launch-load", "load"}}) {
        openCase(std::string(name) + "-yes");
        const Span span = finding(id).span;
        window.player().showPart(span.widened(span.lengthNs() / 4));
        EXPECT_THAT(textOf("timeline"), HasSubstr(words)) << name;
        screenshot(QString("wait-") + name);
    }
}

TEST_F(ReasonsTest, AClickOnAFindingShowsItsEvidence) {
    open("streams/no-room");
    EXPECT_TRUE(isInFront("findings"));
    press(Qt::Key_A);
    const Finding& first = index().explanation().findings.at(0);
    QTest::mouseClick(&view("findings"), Qt::LeftButton, {}, {60, 12});
    EXPECT_EQ(state().selection, first.evidence);
    EXPECT_TRUE(first.span.contains(state().playheadNs));
    EXPECT_LT(state().zoom.lengthNs(), index().whole().lengthNs() / 10);
}

TEST_F(ReasonsTest, AFailureComesForwardAndACleanRunSaysWhatWasChecked) {
    open("block-order");
    EXPECT_TRUE(isInFront("output"));
    openCase("device-fault-yes");
    EXPECT_TRUE(isInFront("findings"));
    EXPECT_THAT(textOf("findings"), HasSubstr("error · line"));
    EXPECT_THAT(textOf("timeline"), HasSubstr("cudaErrorIllegalAddress"));
    openCase("device-fault-no");
    EXPECT_THAT(textOf("findings"), Not(HasSubstr("error ·")));
    window.resizePanel(window.panel("findings"), {600, 700});
    EXPECT_THAT(textOf("findings"), HasSubstr("Checked"));
}

TEST_F(ReasonsTest, AClickInTheOrderViewPlaysThatLaunch) {
    open("block-order");
    EXPECT_THAT(textOf("order"), HasSubstr("100 launches"));
    EXPECT_THAT(textOf("order"), HasSubstr("CUDA promises none of this"));
    const Subject block = blockSubject(index(), {61, 7});
    clickOn("order", block);
    EXPECT_NEAR(state().selection.launch, 61, 1);
    EXPECT_EQ(state().selection.block, 7U);
    EXPECT_TRUE(window.player().isPlaying());
    EXPECT_TRUE(state().loop.value_or(Span{}).contains(trace().launches[state().selection.launch].startNs));
    EXPECT_THAT(textOf("order"), HasSubstr("Block 7 "));
}

TEST_F(ReasonsTest, TwoLaunchesPlayOnOnePlayheadWithTheBlocksThatMovedMarked) {
    open("block-order");
    const QPoint row = pointOf("order", blockSubject(index(), {61, 7}));
    QTest::mouseClick(&view("order"), Qt::LeftButton, Qt::ShiftModifier, row);
    CompareWindow& compare = comparison();
    const ViewState& a = compare.player(0).state();
    const ViewState& b = compare.player(1).state();
    const Index first = compare.comparison()->side(0).launches.at(0);
    const Index second = compare.comparison()->side(1).launches.at(0);
    EXPECT_NEAR(second, 61, 1);
    for (Index block = 0; block < 10; ++block) {
        const bool moved = trace().launches[first].warps[block].sm != trace().launches[second].warps[block].sm;
        EXPECT_EQ(a.isMarked({first, block}), moved);
        EXPECT_EQ(b.isMarked({second, block}), moved);
    }

    ASSERT_TRUE(QTest::qWaitForWindowActive(&compare));
    QTest::keyClick(&compare, Qt::Key_Right);
    EXPECT_FALSE(compare.player(0).isPlaying());
    EXPECT_EQ(a.playheadNs - a.originNs, b.playheadNs - b.originNs);
    EXPECT_EQ(a.zoom.lengthNs(), b.zoom.lengthNs());

    auto& grid = dynamic_cast<ViewWidget&>(*compare.findChild<QWidget*>("gridB"));
    grid.repaint();
    const QRectF cell = grid.view().locate(blockSubject(index(), {second, 3}), b).value_or(QRectF());
    QTest::mouseClick(&grid, Qt::LeftButton, {}, cell.center().toPoint());
    EXPECT_EQ(a.selection, blockSubject(index(), {first, 3}));
    screenshot("compare");
}

TEST_F(ReasonsTest, TwoVariantsAreComparedFromTheMenu) {
    open("waves/full");
    Q_EMIT window.findChild<QMenu*>("compareMenu")->aboutToShow();
    command("With the variant");
    CompareWindow& compare = comparison();
    EXPECT_EQ(compare.player(1).state().trace().lesson, "waves/tail");
    EXPECT_THAT(compare.findChild<QLabel*>("summary")->text().toStdString(),
                ::testing::ContainsRegex("B took (1\\.9|2\\.0)"));
}

TEST_F(ReasonsTest, CompareEnlargesTextOnlyAsFarAsItHasRoom) {
    open("waves/full");
    compareTraces(window, state().index, state().index);
    CompareWindow& compare = comparison();
    compare.resize(1920, 1080);
    window.player().change([](ViewState& shown) { shown.theme.scale = 1.5; });
    EXPECT_TRUE(QTest::qWaitFor([&] { return compare.player(1).state().theme.scale == 1.5; }));
    compare.resize(1280, 720);
    EXPECT_TRUE(QTest::qWaitFor([&] { return compare.player(1).state().theme.scale == 1; }));
}

} // namespace
} // namespace warpsight::testing
