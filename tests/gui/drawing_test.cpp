// GPUs and records unlike the H100's, and any trace at any size.
#include "analysis/description.h"
#include "analysis/moment.h"
#include "analysis/order/order.h"
#include "gui/core/phase_marks.h"
#include "gui/gpu/gpu_layout.h"
#include "gui/support/window_test.h"
#include "gui/views.h"
#include "lesson/input.h"
#include "support/trace_builder.h"

#include <numeric>
#include <random>

namespace warpsight::testing {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;

class DrawingTest : public WindowTest {
protected:
    std::vector<std::string> notesOn(const Subject& subject) {
        return describe(index(), subject, state().playheadNs).notes;
    }
};

TEST_F(DrawingTest, EverySmHasATileOfItsOwnWithAllItsSlots) {
    for (const auto& [sms, slots] : {std::pair{2U, 64U}, {40, 32}, {84, 48}, {192, 48}}) {
        TraceBuilder builder(sms);
        Device& device = builder.trace().devices[0];
        device.warpsPerSm = slots;
        for (SmId& id : device.smIds) id += id / 2 * 2; // 0, 1, 4, 5, 8, ...
        builder.launch("fill", {{2 * sms * slots / 8}, {256}}, 3000, 50'000);
        open(builder.build());
        window.player().seek(70'000);
        for (const QSize size : {QSize(1280, 720), QSize(1920, 1080)}) {
            window.resize(size);
            settle();
            ViewWidget& gpu = view("gpu");
            screenshot(QString("gpu-%1-sms-%2").arg(sms).arg(size.height()));
            const QImage picture = gpu.grab().toImage();
            std::set<std::pair<int, int>> cells;
            for (const PlacedBlock& block : blocksDuring(index(), instant(70'000))) {
                for (Index warp = 0; warp < 8; ++warp) {
                    const QPointF at =
                        gpu.view().locate(warpSubject(index(), block.ref, warp), state()).value_or(QRectF()).center();
                    const QPoint pixel(static_cast<int>(at.x()), static_cast<int>(at.y()));
                    cells.emplace(pixel.x(), pixel.y());
                    ASSERT_GT(picture.pixelColor(pixel).blue(), 150);
                    ASSERT_EQ(gpu.view().hitTest(at, state()).row, block.row);
                }
            }
            EXPECT_EQ(cells.size(), sms * slots);
        }
        EXPECT_THAT(textOf("timeline"), HasSubstr("SM " + std::to_string(2 * sms - 3) + "\n"));
        EXPECT_THAT(textOf("timeline"), HasSubstr("100%"));
        EXPECT_THAT(textOf("sm"), HasSubstr(std::to_string(slots) + " / " + std::to_string(slots)));
    }
}

TEST(GpuLayout, InAnyRoomTheSlotsStayInTheirTilesAndTheTilesApart) {
    const TraceIndexPtr index = indexTrace(loadInput("waves/full"));
    std::vector<Index> rows(index->sms().size());
    std::iota(rows.begin(), rows.end(), 0);
    std::mt19937 random(1);
    for (int trial = 0; trial < 300; ++trial) {
        const QRectF room(0, 0, 120 + random() % 500, 60 + random() % 300);
        const double pixel = 4.0 / (4 + random() % 7);
        SCOPED_TRACE(::testing::Message() << room.width() << " x " << room.height() << " in pixels of " << pixel);
        const GpuLayout layout(*index, rows, room, pixel);
        const auto loose = [&](const QRectF& rect) { return rect.adjusted(-pixel, -pixel, pixel, pixel); };
        for (const Index row : rows) {
            ASSERT_TRUE(loose(room).contains(layout.tiles[row]));
            ASSERT_TRUE(loose(layout.tiles[row]).contains(layout.slotRect(row, 0) | layout.slotRect(row, 63)));
            for (Index other = 0; other < row; ++other)
                ASSERT_FALSE(layout.tiles[other].contains(layout.tiles[row].center()));
        }
    }
}

TEST_F(DrawingTest, ASmallLaunchGetsRowsForItsSmsAlone) {
    TraceBuilder builder(132);
    builder.launch("few", {{3}, {1}}, 3000, 50'000).warps[2].sm = 124;
    open(builder.build());
    window.player().seek(20'000);
    EXPECT_THAT(textOf("timeline"), HasSubstr("SM 0\nSM 1\nSM 124\nThe other 129 SMs"));
    EXPECT_THAT(textOf("gpu"), HasSubstr("131\n0\n1\n2\nBlocks"));
    clickOn("timeline", blockSubject(index(), {0, 2}));
    EXPECT_EQ(state().selection.row, 124U);
    window.player().change([](ViewState& changed) { changed.hideFuture = true; });
    EXPECT_THAT(textOf("timeline"), Not(HasSubstr("The other")));
}

TEST_F(DrawingTest, AFinishedWarpStaysDimlyWhileItsBlockIsResident) {
    TraceBuilder builder;
    builder.launch("early", {{1}, {64}}, 3000, 50'000).warps[1].endNs = 10'000;
    open(builder.build());
    window.player().seek(5000);
    const QPoint slot = pointOf("gpu", warpSubject(index(), {0, 0}, 1));
    window.player().seek(20'000);
    EXPECT_EQ(view("gpu").grab().toImage().pixel(slot),
              phaseColor(state().theme, Phase::Done, state().theme.hue(0)).rgb());
    EXPECT_THAT(textOf("gpu"), HasSubstr("1 of 256 warp slots · dim: warp done"));
}

TEST_F(DrawingTest, ACoarseTimerIsExplainedAndLosesNoBlock) {
    TraceBuilder builder;
    builder.trace().devices[0].timerStepNs = 1000;
    for (Stamp& warp : builder.launch("brief", {{40}, {1024}}, 3000, 400).warps) {
        warp.startNs -= warp.startNs % 1000;
        warp.endNs -= warp.endNs % 1000;
    }
    open(builder.build());
    EXPECT_THAT(notice(), HasSubstr("timer steps by 1.00 µs"));
    const Outcome starts = outcomeOf(index(), 0, OrderKind::Start);
    EXPECT_THAT(std::set(starts.begin(), starts.end()), ElementsAre(0, 24));

    window.player().seek(3000);
    EXPECT_THAT(textOf("gpu"), HasSubstr("256 of 256 warp slots"));
    EXPECT_THAT(notesOn(smSubject(0)), Contains(HasSubstr("It never held more than fits")));
    const Subject instantaneous = blockSubject(index(), {0, 9});
    EXPECT_THAT(notesOn(instantaneous), Contains(HasSubstr("timer steps by 1.00 µs")));
    window.player().seek(4500);
    const QPoint bar = pointOf("timeline", instantaneous);
    EXPECT_GT(view("timeline").grab().toImage().pixelColor(bar).blue(), 150);
}

TEST_F(DrawingTest, AWarpThatChangedSmHidesNoOtherAndSaysSo) {
    TraceBuilder builder;
    Stamp& moved = builder.launch("long", {{4}, {32}}, 3000, 50'000).warps[3];
    moved = {moved.startNs, moved.endNs, 0, 0, 0, Stamp::Moved};
    open(builder.build());
    window.player().seek(20'000);
    for (const Index block : {0, 3}) {
        const Subject warp = warpSubject(index(), {0, block}, 0);
        clickOn("gpu", warp);
        EXPECT_EQ(state().selection, warp);
        EXPECT_EQ(state().selection.row, 0U);
    }
    EXPECT_THAT(notesOn(state().selection), Contains(HasSubstr("resumed on another SM")));
    EXPECT_THAT(textOf("gpu"), HasSubstr("hatched"));
}

TEST_F(DrawingTest, AnyViewOfAnyTraceFillsItsRoomAndPointsAtWhatExists) {
    for (std::uint64_t seed = 0; seed < 12; ++seed) {
        std::mt19937_64 random(seed);
        const auto below = [&](std::int64_t limit) { return static_cast<int>(random() % limit); };
        Player player;
        player.show(indexTrace(randomTrace(seed)));
        for (const QString& name : viewNames()) {
            const std::unique_ptr<View> drawer = makeView(name);
            for (int frame = 0; frame < 10; ++frame) {
                player.change([&](ViewState& changed) {
                    changed.theme = below(2) ? darkTheme() : lightTheme();
                    changed.colorBy = static_cast<ColorBy>(below(5));
                    changed.hideFuture = below(4) == 0;
                    changed.openRow = below(2) ? changed.selection.row : none;
                });
                player.seek(below(player.state().index->whole().endNs));
                player.zoomBy(std::pow(2, below(9) - 4), player.state().playheadNs);
                const int ratio = 1 + below(2);
                const QSize size(20 + below(900), 10 + below(500));
                QImage image(size * ratio, QImage::Format_ARGB32_Premultiplied);
                image.setDevicePixelRatio(ratio);
                image.fill(Qt::transparent);
                QPainter painter(&image);
                drawer->paint(painter, size, player.state());
                ASSERT_EQ(qAlpha(image.pixel(image.rect().bottomRight())), 255) << name.toStdString();

                const QPointF at(below(size.width()), below(size.height()));
                player.hover(drawer->hitTest(at, player.state()));
                ASSERT_NE(describe(*player.state().index, player.state().hover, 0).title, "");
                drawer->handle({static_cast<Gesture::Kind>(below(5)), at, at / 2, Qt::LeftButton, {}, {0, 1}}, player);
            }
        }
    }
}

} // namespace
} // namespace warpsight::testing
