// The order explorer: placement, start, print and finish order of one launch's blocks, across its repeats.
#pragma once

#include "gui/order/order_plot.h"

namespace warpsight {

class OrderView : public View {
public:
    using Deliver = std::function<void(OrderStats)>;
    using Counter = std::function<void(TraceIndexPtr, Repeats, Deliver)>;

    /// Without a counter the view counts while it paints, as a picture file needs. With one, it shows that it is
    /// counting until the result is delivered, which must not be after its own end.
    void countWith(Counter counter) { m_counter = std::move(counter); }

    /// Called on Shift+click with the launches on show, the one playing and the one clicked.
    void onCompare(std::function<void(const Repeats&, Index, Index)> compare) { m_compare = std::move(compare); }

    QString title() const override { return "Order"; }
    QString subtitle(const ViewState&) const override {
        return "a row for each launch, a column for each block · click a row to play it";
    }

protected:
    QString purpose() const override { return "Where and in which order blocks ran, over many runs."; }
    void draw(const Canvas& canvas, const ViewState& state) override;
    Subject subjectAt(QPointF point, const ViewState& state) const override;
    std::optional<QRectF> placeOf(const Subject& subject, const ViewState& state) const override;
    bool react(const Gesture& gesture, Player& player) override;

private:
    void chooseGroup(const ViewState& state);
    void count(const ViewState& state, Repeats launches);
    void drawHeading(const Canvas& canvas, const ViewState& state, const QRectF& row);
    void drawPlots(const Canvas& canvas, const ViewState& state, const QRectF& room);
    void drawMarks(const Canvas& canvas, const ViewState& state) const;
    QString footnote(const ViewState& state) const;
    Index repeatOf(Index launch) const;
    Index repeatPlaying(const ViewState& state) const;
    std::optional<std::pair<Index, Index>> cellAt(QPointF point) const;

    Counter m_counter;
    std::function<void(const Repeats&, Index, Index)> m_compare;
    std::uint64_t m_serial = 0;
    std::size_t m_group = 0;
    Index m_followedLaunch = none;
    std::size_t m_wantedKey = 0; ///< Of the launches that `m_stats` is, or will be, about.
    std::optional<OrderStats> m_stats;
    QString m_facts;
    Index m_playing = 0; ///< The repeat under the playhead, when last painted.
    std::vector<OrderPlot> m_plots;
    std::array<QRectF, 2> m_groupButtons; ///< Previous and next.
};

std::unique_ptr<View> makeOrderView();

} // namespace warpsight
