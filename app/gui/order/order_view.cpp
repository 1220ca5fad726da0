#include "gui/order/order_view.h"

#include "analysis/explanation.h"
#include "analysis/order/order_text.h"
#include "gui/core/player.h"
#include "trace/text.h"

#include <algorithm>
#include <utility>

namespace warpsight {
namespace {

constexpr double orderHeadingHeight = 24;
constexpr double orderGutter = OrderPlot::scaleWidth;
constexpr double orderPlotGap = OrderPlot::scaleWidth + 6;
constexpr std::uint64_t mostBlocksCountedInAFrame = 20'000;

} // namespace

std::unique_ptr<View> makeOrderView() {
    return std::make_unique<OrderView>();
}

/// The largest group at first, and then that of whichever launch is selected.
void OrderView::chooseGroup(const ViewState& state) {
    const std::vector<Repeats>& groups = state.index->explanation().repeats;
    if (std::exchange(m_serial, state.index->serial()) != state.index->serial()) {
        m_group = 0;
        m_followedLaunch = none;
    }
    if (std::exchange(m_followedLaunch, state.selection.launch) == state.selection.launch) return;
    for (std::size_t group = 0; group < groups.size(); ++group)
        if (std::ranges::binary_search(groups[group], m_followedLaunch)) m_group = group;
}

void OrderView::count(const ViewState& state, Repeats launches) {
    const std::size_t key = qHashMulti(0, m_serial, m_group, launches.size());
    if (std::exchange(m_wantedKey, key) == key) return;
    m_stats.reset();
    const Deliver deliver = [this, key, index = state.index](OrderStats stats) {
        if (key != m_wantedKey) return;
        m_facts.clear();
        for (const std::string& fact : whatNeverVaried(*index, stats)) m_facts += qt(fact) + ' ';
        m_stats = std::move(stats);
    };
    const std::uint64_t blocks = launches.size() * state.index->blocks(launches.front()).stamps().size();
    if (m_counter && blocks > mostBlocksCountedInAFrame) return m_counter(state.index, std::move(launches), deliver);
    deliver(orderStatsOf(*state.index, launches));
}

void OrderView::draw(const Canvas& canvas, const ViewState& state) {
    m_plots.clear();
    m_groupButtons = {};
    QRectF room = canvas.area();
    const std::vector<Repeats>& groups = state.index->explanation().repeats;
    if (groups.empty())
        return canvas.placeholder(room, "No order to show",
                                  "It needs a launch that finished, with all its blocks recorded.");
    chooseGroup(state);
    drawHeading(canvas, state, {room.topLeft(), QSizeF(room.width(), orderHeadingHeight - 4)});
    room.setTop(room.top() + orderHeadingHeight);

    Repeats launches = groups[m_group];
    std::erase_if(launches, [&](Index launch) { return state.hides(state.trace().launches[launch].endNs); });
    if (launches.empty())
        return canvas.placeholder(room, "Which block will go where, and first?",
                                  "Each launch appears here as it ends.");
    count(state, std::move(launches));
    if (!m_stats) return canvas.placeholder(room, "Counting…");
    drawPlots(canvas, state, room);
}

void OrderView::drawHeading(const Canvas& canvas, const ViewState& state, const QRectF& row) {
    const Theme& theme = canvas.theme();
    const std::vector<Repeats>& groups = state.index->explanation().repeats;
    QRectF rest = row;
    if (groups.size() > 1) {
        const QString position = QString("kernel %1 of %2").arg(m_group + 1).arg(groups.size());
        m_groupButtons = {QRectF(row.right() - 48, row.top(), 22, row.height()),
                          QRectF(row.right() - 22, row.top(), 22, row.height())};
        for (const int i : {0, 1}) {
            canvas.rounded(m_groupButtons[i], 4, theme.empty);
            canvas.text(m_groupButtons[i], i == 0 ? "‹" : "›", Type::Strong, theme.text, Qt::AlignHCenter);
        }
        rest.setRight(m_groupButtons[0].left() - 8);
        rest.setRight(rest.right() - 8 - canvas.text(rest, position, Type::Small, theme.muted, Qt::AlignRight));
    }
    canvas.text(rest, qt(repeatsTitle(state.trace(), groups[m_group])), Type::Code,
                theme.ink(theme.hueOf(*state.index, groups[m_group].front())));
}

QString OrderView::footnote(const ViewState& state) const {
    if (state.trace().origin == Trace::Origin::Predicted) return "This order is the model's guess, not a measurement.";
    QString text = qt(orderDisclaimer);
    if (state.theme.avoidsTiny) return text;
    if (m_stats->launches.size() == 1 && !state.hideFuture) return text + " Run ×100 shows what varies.";
    text += " Bold dots are the launch that is playing, pale ones the others.";
    const Nanos stepNs = state.trace().deviceOf(state.trace().launches[m_stats->launches.front()]).timerStepNs;
    return text + qt(" Brackets hold ties (within " + formatDuration(stepNs) + ").");
}

void OrderView::drawPlots(const Canvas& canvas, const ViewState& state, const QRectF& room) {
    const Theme& theme = canvas.theme();
    std::vector<OrderKind> kinds;
    std::ranges::copy_if(orderKinds, std::back_inserter(kinds),
                         [&](OrderKind kind) { return !(*m_stats)[kind].tallies.empty(); });
    const double width = std::floor((room.width() - orderGutter + orderPlotGap) / kinds.size() - orderPlotGap);
    if (width < 40 || room.height() < 130) return canvas.placeholder(room, "Enlarge this view to see the orders");

    QString note = footnote(state);
    if (m_stats->blocks > width / canvas.pixel() || m_stats->launches.size() > room.height() / canvas.pixel())
        note += " The pictures show an even sample; the counts cover all.";
    const QString standingFacts = theme.avoidsTiny ? QString() : m_facts;
    const double factsHeight = std::max(Canvas::heightOf(standingFacts, Type::Small, room.width()),
                                        room.width() < 620 && !theme.avoidsTiny ? 30.0 : 15.0);
    const double footHeight = 6 + factsHeight + 2 + Canvas::heightOf(note, Type::Small, room.width());
    for (const OrderKind kind : kinds)
        m_plots.emplace_back(*m_stats, kind,
                             QRectF(room.left() + orderGutter + m_plots.size() * (width + orderPlotGap), room.top(),
                                    width, room.height() - footHeight));
    const QRectF facts(room.left(), room.bottom() - footHeight + 6, room.width(), factsHeight);

    m_playing = repeatPlaying(state);
    stillPart().draw(canvas, room, qHashMulti(m_wantedKey, state.hideFuture), [&](const Canvas& layer) {
        for (const OrderPlot& plot : m_plots) plot.draw(layer);
        layer.paragraph(facts.translated(0, factsHeight + 2), note, Type::Small, theme.muted);
    });
    const Subject& pointed = state.pointed();
    const bool onBlock = pointed.block != none && repeatOf(pointed.launch) != none;
    canvas.paragraph(facts,
                     onBlock ? qt(historyText(historyOf(*state.index, m_stats->launches, pointed.block), pointed.block))
                             : standingFacts,
                     Type::Small, theme.text);
    drawMarks(canvas, state);
}

void OrderView::drawMarks(const Canvas& canvas, const ViewState& state) const {
    const Theme& theme = canvas.theme();
    const OrderPlot& first = m_plots.front();
    const auto labelRect = [&](Index repeat) {
        const double y =
            std::clamp(first.cellOf(repeat, 0).center().y(), first.cells().top() + 4, first.cells().bottom() - 4);
        return QRectF(first.cells().left() - orderGutter - 12, y - 6, orderGutter + 4, 12);
    };
    const Index playing = m_playing;
    for (const Index repeat : {Index{0}, static_cast<Index>(m_stats->launches.size() - 1)})
        if (!labelRect(repeat).intersects(labelRect(playing)))
            canvas.text(labelRect(repeat), QString("#%1").arg(repeat + 1), Type::Tiny, theme.muted, Qt::AlignRight);
    canvas.text(labelRect(playing), QString("#%1").arg(playing + 1), Type::Tiny, theme.text, Qt::AlignRight);

    for (const OrderPlot& plot : m_plots) {
        plot.drawPlaying(canvas, playing);
        const QPointF tip(plot.cells().left() - 1, plot.cellOf(playing, 0).center().y());
        canvas.arrow(tip - QPointF(6, 0), tip, theme.text);
        forEachPointed(state, [&](const Subject& subject, Emphasis emphasis) {
            const Index repeat = repeatOf(subject.launch);
            if (repeat == none) return;
            if (subject.block == none)
                return canvas.mark(plot.cellOf(repeat, 0) | plot.cellOf(repeat, m_stats->blocks - 1), emphasis);
            const QRectF cell = plot.cellOf(repeat, subject.block);
            canvas.outline(QRectF(QPointF(cell.left() - 1, plot.chart().top() - 1),
                                  QPointF(cell.right() + 1, plot.cells().bottom() + 1)),
                           translucent(theme.text, 0.7));
            canvas.mark(cell, emphasis);
        });
    }
}

Index OrderView::repeatOf(Index launch) const {
    const auto found = std::ranges::lower_bound(m_stats->launches, launch);
    return found != m_stats->launches.end() && *found == launch ? found - m_stats->launches.begin() : none;
}

/// The one nearest to the playhead.
Index OrderView::repeatPlaying(const ViewState& state) const {
    const auto distanceNs = [&](Index id) {
        const Launch& launch = state.trace().launches[id];
        return std::max(launch.startNs - state.playheadNs, state.playheadNs - launch.endNs);
    };
    return std::ranges::min_element(m_stats->launches, {}, distanceNs) - m_stats->launches.begin();
}

std::optional<std::pair<Index, Index>> OrderView::cellAt(QPointF point) const {
    for (const OrderPlot& plot : m_plots)
        if (const auto cell = plot.at(point, m_playing)) return cell;
    return std::nullopt;
}

Subject OrderView::subjectAt(QPointF point, const ViewState& state) const {
    const auto cell = cellAt(point);
    if (!cell) return {};
    const Index launch = m_stats->launches[cell->first];
    return cell->second == none ? launchSubject(*state.index, launch)
                                : blockSubject(*state.index, {launch, cell->second});
}

std::optional<QRectF> OrderView::placeOf(const Subject& subject, const ViewState&) const {
    if (m_plots.empty() || subject.block == none || repeatOf(subject.launch) == none) return std::nullopt;
    return m_plots.front().cellOf(repeatOf(subject.launch), subject.block);
}

bool OrderView::react(const Gesture& gesture, Player& player) {
    if (gesture.kind != Gesture::Kind::Click && gesture.kind != Gesture::Kind::DoubleClick) return false;
    const ViewState& state = player.state();
    const std::size_t groups = state.index->explanation().repeats.size();
    for (const int i : {0, 1}) {
        if (!m_groupButtons[i].contains(gesture.at)) continue;
        m_group = (m_group + (i == 0 ? groups - 1 : 1)) % groups;
        return true;
    }
    const auto cell = cellAt(gesture.at);
    if (!cell) return false;
    if (m_compare && gesture.modifiers & Qt::ShiftModifier) {
        m_compare(m_stats->launches, m_playing, cell->first);
        return true;
    }
    const Subject subject = subjectAt(gesture.at, state);
    const Span part = spanOf(state.trace().launches[subject.launch]);
    player.select(subject);
    player.showPart(part.widened(part.lengthNs() / 10));
    player.change([](ViewState& changed) { changed.loop = changed.zoom; });
    player.setPlaying(state.motion);
    if (!state.motion) player.seek(busiestMoment(*state.index, part));
    return true;
}

} // namespace warpsight
