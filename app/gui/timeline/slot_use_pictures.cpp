#include "gui/timeline/slot_use_pictures.h"

#include "gui/core/view.h"
#include "trace/parallel.h"
#include "trace/text.h"

#include <algorithm>
#include <bit>

namespace warpsight {
namespace {

constexpr int heatLevels = 32;
constexpr std::size_t pixelsPerShare = 100'000;

/// The bucket under the middle of each pixel column of the visible part.
std::vector<std::uint32_t> bucketsByColumn(const Canvas& canvas, const TimelineLayout& layout, const SlotUse& use,
                                           Nanos shiftNs = 0) {
    std::vector<std::uint32_t> buckets(
        use.buckets ? std::lround((layout.xOf(layout.visible.endNs) - layout.plot.left()) / canvas.pixel()) : 0);
    for (std::size_t x = 0; x < buckets.size(); ++x) {
        const Nanos timeNs =
            layout.zoom.startNs + static_cast<Nanos>((x + 0.5) * canvas.pixel() * layout.nsPerUnit()) - shiftNs;
        buckets[x] = std::clamp<Nanos>((timeNs - use.startNs) >> use.shift, 0, use.buckets - 1);
    }
    return buckets;
}

/// For each set of hues, its members over and over, so that a stripe's number picks one.
const std::array<std::array<std::uint8_t, 32>, 256>& stripeHues() {
    static const auto table = [] {
        std::array<std::array<std::uint8_t, 32>, 256> result{};
        for (unsigned set = 1; set < result.size(); ++set) {
            unsigned left = 0;
            for (std::uint8_t& hue : result[set]) {
                if (left == 0) left = set;
                hue = std::countr_zero(left);
                left &= left - 1;
            }
        }
        return result;
    }();
    return table;
}

std::vector<float> shareOfSlots(const TraceIndex& index, const SlotUse& use) {
    float slots = 0;
    for (const Device& device : index.trace().devices) slots += device.smIds.size() * device.warpsPerSm;
    std::vector<float> shares(use.buckets);
    for (std::size_t row = 0; row < use.rows(); ++row) {
        const float* const warps = &use.warps[row * use.buckets];
        for (std::size_t bucket = 0; bucket < shares.size(); ++bucket) shares[bucket] += warps[bucket];
    }
    for (float& share : shares) share = std::min(share / slots, 1.0F);
    return shares;
}

} // namespace

void drawHeatBand(const Canvas& canvas, const ViewState& state, const TimelineLayout& layout, const SlotUse& use,
                  const TimelineLayout::SmBand& band) {
    const Theme& theme = state.theme;
    const std::vector<std::uint32_t> columns = bucketsByColumn(canvas, layout, use);
    const std::size_t height = std::lround(band.rect.height() / canvas.pixel());
    if (columns.empty() || height == 0) return;
    std::array<std::array<QRgb, heatLevels + 1>, hueCount> colors{};
    for (int hue = 0; hue < hueCount; ++hue) {
        for (int level = 0; level <= heatLevels; ++level)
            colors[hue][level] = mixed(theme.well, theme.hue(hue), 0.42 + 0.54 * level / heatLevels).rgb();
    }
    const auto& stripes = stripeHues();
    const QRgb idle = theme.well.rgb();
    const float slots = state.trace().devices[state.index->sms()[band.rows.front()].device].warpsPerSm;
    const std::size_t count = band.rows.size();
    const int stripeShift = canvas.pixel() < 0.7 ? 3 : 2;
    QImage image(static_cast<int>(columns.size()), static_cast<int>(height), QImage::Format_RGB32);
    uchar* const pixels = image.bits();
    forEachShare(height, pixelsPerShare / columns.size(), [&](std::size_t begin, std::size_t end) {
        std::vector<float> warps(use.buckets);
        std::vector<std::uint8_t> hues(use.buckets);
        for (std::size_t y = begin; y < end; ++y) {
            auto* const line = reinterpret_cast<QRgb*>(pixels + y * image.bytesPerLine());
            const std::size_t first = y * count / height;
            const std::size_t next = (y + 1) * count / height;
            if (height >= 4 * count && next != first && count > 1) {
                std::fill_n(line, columns.size(), theme.card.rgb());
                continue;
            }
            const float* rowWarps = &use.warps[band.rows[first] * use.buckets];
            const std::uint8_t* rowHues = &use.hues[band.rows[first] * use.buckets];
            for (std::size_t other = first + 1; other < next; ++other) { // Several SMs share this line of pixels.
                const std::size_t at = band.rows[other] * use.buckets;
                std::transform(rowWarps, rowWarps + use.buckets, &use.warps[at], warps.begin(), std::plus());
                std::transform(rowHues, rowHues + use.buckets, &use.hues[at], hues.begin(), std::bit_or());
                rowWarps = warps.data();
                rowHues = hues.data();
            }
            const float perWarp = heatLevels / (slots * std::max<std::size_t>(next - first, 1));
            for (std::size_t x = 0; x < columns.size(); ++x) {
                const std::uint8_t set = rowHues[columns[x]];
                line[x] = set ? colors[stripes[set][((x + y) >> stripeShift) % 24]]
                                      [std::clamp(static_cast<int>(rowWarps[columns[x]] * perWarp), 0, heatLevels)]
                              : idle;
            }
        }
    });
    canvas.image({band.rect.topLeft(), QSizeF(image.size()) * canvas.pixel()}, image);
}

void drawSlotShare(const Canvas& canvas, const ViewState& state, const TimelineLayout& layout) {
    if (layout.curve.height() < 14 || !layout.zoom.contains(state.playheadNs)) return;
    const float share = shareOfSlots(*state.index, state.index->slotUse(instant(state.playheadNs), 1)).front();
    if (share == 0) return;
    const QString text = qt(formatShare(share));
    const double x = layout.xOf(state.playheadNs);
    QRectF tag(x + 4, layout.curve.center().y() - 7, std::ceil(canvas.widthOf(text, Type::Small)) + 8, 14);
    if (tag.right() > layout.curve.right()) tag.moveRight(x - 4);
    canvas.rounded(tag, 3, state.theme.card);
    canvas.text(tag, text, Type::Small, state.theme.text, Qt::AlignHCenter);
}

void drawSlotCurve(const Canvas& canvas, const ViewState& state, const TimelineLayout& layout, const SlotUse& use,
                   const SlotUse& ghostUse) {
    const Theme& theme = state.theme;
    const QRectF& rect = layout.curve;
    if (rect.height() < 8) return;
    const auto topOf = [&](float share) {
        return rect.bottom() - (share > 0 ? std::max(canvas.snap(share * rect.height()), canvas.pixel()) : 0);
    };
    const double left = canvas.snap(rect.left()); // From half a pixel, neighbouring steps could round apart.
    // Columns of one height are drawn as one step.
    const auto forEachStep = [&](const TraceIndex& index, const SlotUse& of, Nanos shiftNs, const auto& draw) {
        const std::vector<float> shares = shareOfSlots(index, of);
        const std::vector<std::uint32_t> columns = bucketsByColumn(canvas, layout, of, shiftNs);
        for (std::size_t x = 0, end = 0; x < columns.size(); x = end) {
            const double top = topOf(shares[columns[x]]);
            while (end < columns.size() && topOf(shares[columns[end]]) == top) ++end;
            draw(QRectF(left + x * canvas.pixel(), top, (end - x) * canvas.pixel(), rect.bottom() - top));
        }
    };
    const QColor body = theme.tint(theme.muted, 0.25);
    forEachStep(*state.index, use, 0, [&](const QRectF& step) {
        if (step.height() <= 0) return;
        canvas.fill(step, body);
        canvas.fill({step.topLeft(), QSizeF(step.width(), std::min(1.5, step.height()))}, theme.muted);
    });
    if (!state.ghost) return;
    QPolygonF line;
    forEachStep(*state.ghost, ghostUse, state.originNs - state.ghostOriginNs,
                [&](const QRectF& step) { line << step.topLeft() << step.topRight(); });
    canvas.painter().setPen(QPen(theme.text, 0, Qt::DashLine));
    canvas.painter().drawPolyline(line);
}

} // namespace warpsight
