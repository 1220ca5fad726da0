#include "gui/timeline/sm_rows.h"

#include "analysis/labels.h"
#include "analysis/placement.h"
#include "gui/core/phase_marks.h"
#include "gui/timeline/slot_use_pictures.h"
#include "trace/parallel.h"
#include "trace/text.h"

#include <algorithm>

namespace warpsight {
namespace {

constexpr double lowestBlockRow = 14;
constexpr std::uint64_t mostBlocksSearched = 120'000;
constexpr std::size_t mostBlocksDrawn = 4000;

/// A few SMs hold few blocks, so their rows can be lower.
bool showsBlocks(const TimelineLayout& layout, const TimelineLayout::SmBand& band) {
    return band.pitch() >= (layout.idleCount ? 3 : lowestBlockRow);
}

void drawSmNames(const Canvas& canvas, const ViewState& state, const TimelineLayout& layout) {
    const auto nameAt = [&](double middle) {
        return QRectF(layout.gutter.left(), middle - 7, layout.gutter.width() - 5, 14);
    };
    for (const TimelineLayout::SmBand& band : layout.bands) {
        if (band.rect.height() < 11) continue;
        const std::size_t last = band.rows.size() - 1;
        const std::size_t names = band.pitch() >= 9 ? last : std::min<std::size_t>(band.rect.height() / 42, last);
        for (std::size_t name = 0; name <= names; ++name) {
            const std::size_t i = names ? name * last / names : 0;
            const double middle =
                std::min(std::max(band.rectAt(i).center().y(), band.rect.top() + 4), band.rect.bottom() - 4);
            canvas.text(nameAt(middle), (band.opened ? "▾ " : "") + qt(smLabel(*state.index, band.rows[i])),
                        band.opened                          ? Type::Strong
                        : band.pitch() < 13 && names == last ? Type::Tiny
                                                             : Type::Small,
                        band.opened ? state.theme.text : state.theme.muted);
        }
    }
    if (layout.idleCount)
        canvas.text(layout.idleSms,
                    qt("The other " + formatCount(layout.idleCount, "SM")) + " ran no recorded block here.", Type::Tiny,
                    state.theme.muted);
    if (layout.curve.height() >= 12)
        canvas.text(nameAt(layout.curve.center().y()), "Slots in use", Type::Small, state.theme.muted);
}

QRectF warpRowOf(const ViewState& state, const TimelineLayout& layout, Index warp) {
    const double pitch =
        std::min(layout.warps.height() / state.trace().launches[state.selection.launch].shape.warpsPerBlock(), 22.0);
    return {layout.warps.left(), layout.warps.top() + warp * pitch, layout.warps.width(), pitch - (pitch >= 3 ? 1 : 0)};
}

/// A bar with its label if that fits. One that was never seen to end, or was not here throughout, is hatched.
void drawStampBar(const Canvas& canvas, const QRectF& bar, const Stamp& stamp, const QColor& hue,
                  const std::function<QString()>& label) {
    canvas.fill(bar, hue);
    if (stamp.state != Stamp::Complete) canvas.hatch(bar, canvas.theme().well);
    if (bar.height() < 8 || bar.width() < 18) return;
    const QString text = label();
    const Type type = bar.height() >= 15 ? Type::SmallCode : Type::TinyCode;
    if (canvas.widthOf(text, type) + 6 <= bar.width()) canvas.text(bar.adjusted(4, 0, 0, 0), text, type, textOn(hue));
}

void drawOpenWarps(const Canvas& canvas, const ViewState& state, const TimelineLayout& layout) {
    const Subject& block = state.selection;
    const QRectF name(layout.gutter.left() + 8, layout.warps.top(), layout.gutter.width() - 12, 15);
    canvas.text(name, "Warps of block", Type::Tiny, state.theme.muted);
    if (layout.warps.height() >= 24)
        canvas.text(name.translated(0, 13),
                    qt(indexLabel(block.block, state.trace().launches[block.launch].shape.grid)), Type::Small,
                    state.theme.text);
    const std::span<const Stamp> warps = state.index->blocks(block.launch).warpsOf(block.block);
    for (Index warp = 0; warp < warps.size(); ++warp) {
        const Stamp& stamp = warps[warp];
        const std::optional<QRectF> bar = layout.barOf(spanOf(stamp), warpRowOf(state, layout, warp));
        if (!bar || stamp.state == Stamp::Missing) continue;
        drawStampBar(canvas, *bar, stamp, state.theme.hueOf(*state.index, block.launch),
                     [&] { return QString("warp %1").arg(warp); });
    }
}

/// Over a heat band: where blocks begin, if they are long enough to tell apart, and which are marked.
void drawBlockEdges(const Canvas& canvas, const ViewState& state, const TimelineLayout& layout,
                    const std::vector<PlacedBlock>& blocks, const QRectF& row) {
    double lastLeft = 0;
    for (const PlacedBlock& block : blocks) {
        const QRectF bar = layout.barOf(block.span, row).value_or(QRectF());
        if (state.isMarked(block.ref))
            canvas.fill({bar.topLeft(), QSizeF(std::min(bar.width(), 8.0), bar.height())}, state.theme.text);
        if (bar.width() < 12 || block.span.startNs < layout.visible.startNs || std::abs(bar.left() - lastLeft) < 1)
            continue;
        canvas.fill({bar.topLeft(), QSizeF(1, bar.height())}, state.theme.well);
        lastLeft = bar.left();
    }
}

} // namespace

void SmRows::draw(const Canvas& canvas, const ViewState& state, const TimelineLayout& layout) {
    const TraceIndex& index = *state.index;
    m_blocks.clear();
    drawSmNames(canvas, state, layout);
    canvas.fill(layout.curve, state.theme.well);
    for (const TimelineLayout::SmBand& band : layout.bands) canvas.fill(band.rect, state.theme.well);
    if (layout.visible.lengthNs() <= 0) return;

    const double columns = (layout.xOf(layout.visible.endNs) - layout.plot.left()) / std::max(canvas.pixel(), 1.0);
    const std::size_t buckets = std::max(1.0, columns - 1);
    SlotUse use;
    SlotUse ghostUse;
    forEachInParallel(state.ghost ? 2 : 1, [&](std::size_t which) {
        if (which == 0)
            use = index.slotUse(layout.visible, buckets);
        else
            ghostUse = state.ghost->slotUse(layout.visible.shifted(state.ghostOriginNs - state.originNs), buckets);
    });
    drawSlotCurve(canvas, state, layout, use, ghostUse);

    const std::uint64_t count = countBlocksDuring(index, layout.visible);
    const bool anyTall = std::ranges::any_of(layout.bands, [&](const auto& band) { return showsBlocks(layout, band); });
    std::vector<std::vector<PlacedBlock>> byRow(index.sms().size());
    const bool searched = count <= (anyTall ? mostBlocksSearched : mostBlocksDrawn);
    if (searched) {
        for (const PlacedBlock& block : blocksDuring(index, layout.visible)) byRow[block.row].push_back(block);
    }
    for (const TimelineLayout::SmBand& band : layout.bands) {
        std::size_t inBand = 0;
        for (const Index row : band.rows) inBand += byRow[row].size();
        const bool oneByOne = searched && showsBlocks(layout, band) && inBand <= mostBlocksDrawn;
        if (!oneByOne) drawHeatBand(canvas, state, layout, use, band);
        for (std::size_t i = 0; i < band.rows.size(); ++i) {
            if (oneByOne) drawBlocks(canvas, state, layout, byRow[band.rows[i]], band.rectAt(i));
            if (!oneByOne && count <= mostBlocksDrawn)
                drawBlockEdges(canvas, state, layout, byRow[band.rows[i]], band.rectAt(i));
        }
        if (band.opened && !oneByOne)
            canvas.text(band.rect, "Zoom in to tell its blocks apart", Type::Strong, state.theme.text,
                        Qt::AlignHCenter);
    }
    if (!layout.warps.isEmpty()) drawOpenWarps(canvas, state, layout);
}

void SmRows::drawBlocks(const Canvas& canvas, const ViewState& state, const TimelineLayout& layout,
                        const std::vector<PlacedBlock>& blocks, const QRectF& row) {
    const double between = row.height() >= 20 ? 2 : 0;
    canvas.fill({row.left(), row.bottom() - between, row.width(), between}, state.theme.card);
    if (blocks.empty()) return;
    const std::vector<Index> lanes = packLanes(*state.index, blocks);
    const double pitch = std::min((row.height() - between) / (std::ranges::max(lanes) + 1), 30.0);
    for (std::size_t i = 0; i < blocks.size(); ++i) {
        const BlockRef block = blocks[i].ref;
        const QRectF lane(row.left(), row.top() + lanes[i] * pitch, row.width(), pitch - (pitch >= 3 ? 1 : 0));
        QRectF bar = layout.barOf(blocks[i].span, lane).value_or(QRectF());
        if (bar.width() >= 3) bar.setWidth(bar.width() - 1);
        drawStampBar(canvas, bar, state.index->blocks(block.launch).stamps()[block.block],
                     state.theme.hueOf(*state.index, block.launch), [&] {
                         return (bar.width() > 110 ? "block " : "") +
                                qt(indexLabel(block.block, state.trace().launches[block.launch].shape.grid));
                     });
        if (state.isMarked(block)) drawMarkedSign(canvas, bar);
        m_blocks.emplace_back(block, bar);
    }
}

Subject SmRows::subjectAt(QPointF point, const ViewState& state, const TimelineLayout& layout) const {
    const TraceIndex& index = *state.index;
    for (const auto& [block, bar] : m_blocks) {
        if (bar.contains(point)) return blockSubject(index, block);
    }
    if (point.y() >= layout.warps.top() && point.y() < layout.warps.bottom() && state.selection.block != none) {
        for (Index warp = 0; warp < state.trace().launches[state.selection.launch].shape.warpsPerBlock(); ++warp) {
            if (point.y() <= warpRowOf(state, layout, warp).bottom())
                return warpSubject(index, state.selection.blockRef(), warp);
        }
        return blockSubject(index, state.selection.blockRef());
    }
    for (const TimelineLayout::SmBand& band : layout.bands) {
        if (point.y() < band.rect.top() || point.y() >= band.rect.bottom()) continue;
        const Index row =
            band.rows[std::min<std::size_t>((point.y() - band.rect.top()) / band.pitch(), band.rows.size() - 1)];
        const Nanos timeNs = layout.timeAt(point.x());
        if (showsBlocks(layout, band) || !layout.visible.contains(timeNs)) return smSubject(row);
        const std::vector<PlacedBlock> blocks = blocksDuring(index, instant(timeNs), row);
        return blocks.empty() ? smSubject(row) : blockSubject(index, blocks.front().ref);
    }
    return {};
}

std::optional<QRectF> SmRows::placeOf(const Subject& subject, const ViewState& state,
                                      const TimelineLayout& layout) const {
    const std::optional<QRectF> row = layout.smRowOf(subject.row);
    if (!row || subject.block == none) return row;
    const Span time = spanOf(stampOf(*state.index, subject));
    if (subject.warp != none && !layout.warps.isEmpty() && subject.blockRef() == state.selection.blockRef()) {
        return layout.barOf(time, warpRowOf(state, layout, subject.warp));
    }
    const auto drawn = std::ranges::find(m_blocks, subject.blockRef(), &std::pair<BlockRef, QRectF>::first);
    return drawn == m_blocks.end() ? layout.barOf(time, *row) : drawn->second;
}

} // namespace warpsight
