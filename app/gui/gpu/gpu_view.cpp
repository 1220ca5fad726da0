#include "gui/gpu/gpu_view.h"

#include "gui/core/phase_marks.h"
#include "gui/core/player.h"
#include "gui/gpu/block_counters.h"
#include "gui/gpu/gpu_layout.h"
#include "trace/text.h"

#include <algorithm>
#include <utility>

namespace warpsight {
namespace {

constexpr double countersHeight = 27;

class GpuView : public View {
public:
    QString title() const override { return "GPU"; }

    QString subtitle(const ViewState& state) const override {
        const std::size_t shown = state.rows().size();
        if (shown < state.index->sms().size())
            return QString("%1 of %2 SMs · a cell per warp slot").arg(shown).arg(state.index->sms().size());
        return QString("a tile per SM · a cell per warp slot") +
               (state.trace().devices.front().gpcs.empty() ? "" : " · grouped by GPC");
    }

protected:
    QString purpose() const override { return "A tile for each SM, filling with warps as the kernel runs."; }

    void draw(const Canvas& canvas, const ViewState& state) override {
        const QRectF area = canvas.area();
        m_rows = state.rows();
        // Reruns on the same GPU keep their tiles.
        if (m_devices != state.trace().devices) {
            m_devices = state.trace().devices;
            m_devicesSerial = state.index->serial();
        }
        const std::size_t key = qHashMulti(qHashRange(m_rows.begin(), m_rows.end()), m_devicesSerial, area.width(),
                                           area.height(), canvas.pixel());
        if (std::exchange(m_key, key) != key)
            m_layout = {*state.index, m_rows, area.adjusted(0, countersHeight, 0, 0), canvas.pixel()};
        m_slots = slotsAt(*state.index, state.playheadNs);
        stillPart().draw(canvas, canvas.bounds(), key, [&](const Canvas& layer) { drawEmptyTiles(layer, state); });
        const auto used = std::ranges::count_if(m_slots.holders, std::not_fn(&SlotHolder::empty));
        const std::vector<PlacedBlock> blocks = blocksDuring(*state.index, instant(state.playheadNs));
        const bool sparse = m_layout.slotPitch.height() < 14 && used * 8 <= std::ssize(m_slots.holders) &&
                            blocks.size() <= m_rows.size();
        m_drew = {};
        for (const PlacedBlock& block : blocks)
            if (!m_layout.tiles[block.row].isNull()) drawFinishedWarps(canvas, state, block);
        for (const Index row : m_rows) {
            if (sparse) lightTile(canvas, state, row);
            drawResidents(canvas, state, row);
        }
        drawBlockCounters(canvas, {area.topLeft(), QSizeF(area.width(), countersHeight - 5)}, state,
                          keyToMarks(state, used));
        forEachPointed(
            state, [&](const Subject& subject, Emphasis emphasis) { markSubject(canvas, state, subject, emphasis); });
    }

    Subject subjectAt(QPointF point, const ViewState& state) const override {
        const auto row = std::ranges::find_if(m_rows, [&](Index each) { return m_layout.tiles[each].contains(point); });
        if (row == m_rows.end()) return {};
        // Cells too small to aim at stand for their SM.
        for (std::size_t slot = 0; slot < m_slots.slotsPerRow && m_layout.slotPitch.height() >= 7; ++slot) {
            const SlotHolder& holder = m_slots.of(*row)[slot];
            if (!holder.empty() && m_layout.slotRect(*row, slot).contains(point))
                return warpSubject(*state.index, holder.ref, holder.warp);
        }
        return smSubject(*row);
    }

    std::optional<QRectF> placeOf(const Subject& subject, const ViewState&) const override {
        if (subject.row == none || m_layout.tiles[subject.row].isNull()) return std::nullopt;
        const std::span<const SlotHolder> holders = m_slots.of(subject.row);
        const auto held = std::ranges::find_if(holders, [&](const SlotHolder& holder) {
            return holder.ref == subject.blockRef() && holder.warp == subject.warp;
        });
        return held == holders.end() ? m_layout.tiles[subject.row]
                                     : m_layout.slotRect(subject.row, held - holders.begin());
    }

    bool react(const Gesture& gesture, Player& player) override {
        if (gesture.kind != Gesture::Kind::DoubleClick || player.state().selection.row == none) return false;
        Q_EMIT player.viewWanted("sm");
        return true;
    }

private:
    QRectF labelRect(Index row) const {
        const QRectF& tile = m_layout.tiles[row];
        return {tile.left() + m_layout.firstSlot.x(), tile.top() + m_layout.firstSlot.y() - m_layout.labelHeight,
                tile.width() - 2 * m_layout.firstSlot.x() + 1, m_layout.labelHeight};
    }

    void drawEmptyTiles(const Canvas& canvas, const ViewState& state) const {
        const Theme& theme = state.theme;
        const bool roomy = m_layout.labelHeight >= 20;
        for (const QRectF& backdrop : m_layout.backdrops)
            canvas.rounded(backdrop.adjusted(-1, -1, 1, 1), 5, theme.well, theme.dark ? QColor() : theme.empty);
        for (const auto& [device, rect] : m_layout.deviceHeadings) {
            canvas.text(rect, QString("GPU %1 · %2").arg(device).arg(qt(state.trace().devices[device].name)),
                        Type::Strong, theme.text);
        }
        for (const Index row : m_rows) {
            const SmRef sm = state.index->sms()[row];
            if (roomy) canvas.rounded(m_layout.tiles[row], 4, {}, theme.line);
            if (m_layout.labelHeight > 0)
                canvas.text(labelRect(row), (roomy ? "SM " : "") + QString::number(sm.id),
                            roomy ? Type::Strong : Type::Tiny, roomy ? theme.text : theme.muted);
            for (std::size_t slot = 0; slot < state.trace().devices[sm.device].warpsPerSm; ++slot)
                canvas.fill(m_layout.slotRect(row, slot), theme.empty);
        }
    }

    /// A few small cells would be lost among thousands, so their tiles glow, and name their blocks where there is room.
    void lightTile(const Canvas& canvas, const ViewState& state, Index row) {
        std::set<BlockRef> blocks;
        QRectF free = m_layout.tiles[row];
        for (std::size_t slot = 0; slot < m_slots.slotsPerRow; ++slot) {
            const SlotHolder& holder = m_slots.of(row)[slot];
            if (holder.empty()) continue;
            blocks.insert(holder.ref);
            free.setTop(m_layout.slotRect(row, slot).bottom());
        }
        if (blocks.empty()) return;
        const QColor& hue = state.theme.hueOf(*state.index, blocks.begin()->launch);
        canvas.fill(m_layout.tiles[row].adjusted(0, 0, -1, 0), translucent(hue, 0.28));
        const QString number = QString::number(blocks.begin()->block);
        if (blocks.size() > 1 || free.height() < 13 || canvas.widthOf(number, Type::Strong) + 2 > free.width()) return;
        canvas.text(free, number, Type::Strong, state.theme.text, Qt::AlignHCenter);
        m_drew.numbers = true;
    }

    void drawResidents(const Canvas& canvas, const ViewState& state, Index row) {
        const std::span<const SlotHolder> holders = m_slots.of(row);
        BlockRef last{none, none};
        BlockRef clustered{none, none};
        QColor color;
        bool marked = false;
        for (std::size_t slot = 0; slot < holders.size(); ++slot) {
            const SlotHolder& holder = holders[slot];
            if (holder.empty()) continue;
            if (holder.ref != last) {
                last = holder.ref;
                color = colorOf(state, last);
                marked = state.isMarked(last);
                if (clustered.launch == none && state.trace().launches[last.launch].shape.cluster.count() > 1)
                    clustered = last;
            }
            const QRectF cell = m_layout.slotRect(row, slot);
            canvas.fill(cell, color);
            m_drew.guessed |= !holder.slotRecorded;
            if (!holder.slotRecorded) canvas.hatch(cell, state.theme.well);
            if (marked && holder.warp == 0) drawMarkedSign(canvas, cell);
            if (holder.warp == 0 && cell.height() >= 14) {
                const QString number = QString::number(holder.ref.block);
                if (number.size() * 6 <= cell.width())
                    canvas.text(cell, number, Type::TinyCode, textOn(color), Qt::AlignHCenter);
            }
        }
        m_drew.clusters |= clustered.launch != none;
        if (clustered.launch != none) drawClusterTag(canvas, state, row, clustered);
    }

    /// Neighbouring blocks of one launch alternate in shade. The selected block, warp or launch is lit.
    static QColor colorOf(const ViewState& state, BlockRef block) {
        const Theme& theme = state.theme;
        const QColor& hue = theme.hueOf(*state.index, block.launch);
        const Subject& pointed = state.pointed();
        if (pointed.blockRef() == block) return mixed(hue, theme.text, 0.6);
        if (meansLaunch(*state.index, pointed, block.launch)) return mixed(hue, theme.text, 0.35);
        const std::uint64_t place = state.index->blocks(block.launch).stamps()[block.block].slot /
                                    state.trace().launches[block.launch].shape.warpsPerBlock();
        return place % 2 ? theme.tint(hue, 0.76) : hue;
    }

    /// The SMs of one cluster share a colour and, where it fits, a number.
    void drawClusterTag(const Canvas& canvas, const ViewState& state, Index row, BlockRef block) const {
        const std::uint64_t cluster = clusterOf(state.trace().launches[block.launch].shape, block.block);
        const QColor& color = state.theme.hue(cluster + 1);
        const QRectF& tile = m_layout.tiles[row];
        canvas.outline(tile, color);
        const QString tag = "c" + QString::number(cluster);
        const bool fits = m_layout.labelHeight > 0 && canvas.widthOf(tag, Type::Tiny) + 19 <= labelRect(row).width();
        if (fits) canvas.text(labelRect(row), tag, Type::Tiny, state.theme.ink(color), Qt::AlignRight);
    }

    /// Dimly, and before the residents: one of those may have taken the slot since.
    void drawFinishedWarps(const Canvas& canvas, const ViewState& state, const PlacedBlock& block) {
        QColor color;
        for (const Stamp& warp : state.index->blocks(block.ref.launch).warpsOf(block.ref.block)) {
            if (phaseAt(warp, state.playheadNs) != Phase::Done || warp.slot >= m_slots.slotsPerRow) continue;
            if (!color.isValid())
                color = phaseColor(state.theme, Phase::Done, state.theme.hueOf(*state.index, block.ref.launch));
            canvas.fill(m_layout.slotRect(block.row, warp.slot), color);
            m_drew.finished = true;
        }
    }

    /// What the marks in this frame mean, the most surprising first.
    QString keyToMarks(const ViewState& state, std::uint64_t used) const {
        std::uint64_t slots = 0;
        for (const Device& device : state.trace().devices) slots += device.smIds.size() * device.warpsPerSm;
        QStringList parts;
        if (m_drew.guessed) parts << "hatched: slot not recorded";
        if (m_drew.clusters) parts << "outlines: clusters";
        if (m_drew.numbers) parts << "bold numbers: blocks";
        parts << qt(formatCount(used) + " of " + formatCount(slots)) + " warp slots";
        if (m_drew.finished) parts << "dim: warp done";
        return parts.join(" · ");
    }

    void markSubject(const Canvas& canvas, const ViewState& state, const Subject& subject, Emphasis emphasis) const {
        const std::optional<QRectF> place = placeOf(subject, state);
        if (!place || (subject.block != none && state.hides(stampOf(*state.index, subject).startNs))) return;
        if (subject.block != none) {
            for (const Index mate : clusterMates(state.trace().launches[subject.launch].shape, subject.block)) {
                const std::optional<QRectF> tile =
                    placeOf(smSubject(blockSubject(*state.index, {subject.launch, mate}).row), state);
                if (tile) canvas.outline(*tile, state.theme.text);
            }
        }
        canvas.mark(*place, emphasis);
    }

    std::vector<Device> m_devices;
    std::uint64_t m_devicesSerial = 0; ///< Of the first trace in a row that had them.
    std::size_t m_key = 0;
    std::vector<Index> m_rows;
    GpuLayout m_layout;
    SlotTable m_slots;
    struct {
        bool guessed = false;
        bool clusters = false;
        bool numbers = false;
        bool finished = false;
    } m_drew;
};

} // namespace

std::unique_ptr<View> makeGpuView() {
    return std::make_unique<GpuView>();
}

} // namespace warpsight
