#include "gui/gpu/gpu_layout.h"

#include <algorithm>
#include <cmath>

namespace warpsight {
namespace {

constexpr double groupGap = 4;
constexpr double largestSlotPitch = 30;

/// Groups side by side. One too wide for a line has a shelf to itself, of several lines.
struct Shelf {
    Index device = 0;
    std::vector<const SmGroup*> groups;
    std::size_t tiles = 0;

    std::size_t lines(std::size_t columns) const { return (tiles + columns - 1) / columns; }
};

std::vector<Shelf> shelve(const std::vector<SmGroup>& groups, std::size_t columns) {
    std::vector<Shelf> shelves;
    for (const SmGroup& group : groups) {
        auto shelf = std::ranges::find_if(shelves, [&](const Shelf& other) {
            return other.device == group.device && other.tiles + group.rows.size() <= columns;
        });
        if (shelf == shelves.end()) shelf = shelves.insert(shelf, {group.device});
        shelf->groups.push_back(&group);
        shelf->tiles += group.rows.size();
    }
    return shelves;
}

struct Arrangement {
    std::size_t columns = 1;
    std::uint32_t slotColumns = 8;
    QSizeF tilePitch;
    QSizeF slotPitch;
    double margin = 0; ///< Around a tile's slots, on each side.
    double labelHeight = 0;
    bool ragged = false; ///< A GPC spills a few SMs onto a line of their own.

    double filled = 1; ///< The share of the tiles' bounding box that they cover.

    double merit() const {
        return std::pow(std::min(slotPitch.width(), slotPitch.height()), 1.5) *
               std::sqrt(std::max(slotPitch.width(), slotPitch.height())) * (labelHeight > 0 ? 3 : 1) *
               (slotColumns == 8 ? 1.3 : 1) * (ragged ? 0.55 : 1) * filled * filled;
    }
};

Arrangement arrange(const std::vector<SmGroup>& groups, std::size_t columns, std::uint32_t slotColumns,
                    std::uint32_t slots, QSizeF room, double pixel) {
    const auto snap = [&](double length) { return std::max(std::floor(length / pixel + 1e-6), 1.0) * pixel; };
    const std::vector<Shelf> shelves = shelve(groups, columns);
    double lines = 0;
    double tiles = 0;
    double width = room.width();
    for (const Shelf& shelf : shelves) {
        lines += shelf.lines(columns);
        tiles += shelf.tiles;
        width = std::min(width, (room.width() - groupGap * (shelf.groups.size() - 1)) / std::min(shelf.tiles, columns));
    }
    const double height = (room.height() - groupGap * (shelves.size() - 1)) / lines;
    const double side = std::min(width, height);
    Arrangement result{columns, slotColumns};
    result.ragged = std::ranges::any_of(shelves, [&](const Shelf& shelf) {
        return shelf.tiles > columns && (shelf.tiles - 1) % columns + 1 <= columns / 2;
    });
    result.filled = tiles / (lines * columns);
    result.margin = snap(std::clamp((side - 45) / 10, 1.0, 10.0));
    result.labelHeight = width < 22 || height < 27 ? 0 : snap(side < 38 ? 9 : side < 56 ? 10 : side < 90 ? 12 : 20);
    const double slotRows = std::ceil(static_cast<double>(slots) / slotColumns);
    const double across = std::min((width - 2 * result.margin) / slotColumns, largestSlotPitch);
    const double down =
        std::min((height - (side < 38 ? 1 : 2) * result.margin - result.labelHeight) / slotRows, largestSlotPitch);
    result.slotPitch = {std::max(std::min(across, down * 1.5), 0.01), std::max(std::min(down, across * 1.25), 0.01)};
    if (across >= pixel && down >= pixel)
        result.slotPitch = {snap(result.slotPitch.width()), snap(result.slotPitch.height())};
    result.tilePitch = {
        snap(std::min(width, result.slotPitch.width() * (slotColumns + 1) + 2 * result.margin)),
        snap(std::min(height, result.slotPitch.height() * (slotRows + 0.5) + 2 * result.margin + result.labelHeight))};
    return result;
}

} // namespace

GpuLayout::GpuLayout(const TraceIndex& index, const std::vector<Index>& rows, const QRectF& room, double pixel)
    : tiles(index.sms().size()) {
    const auto snap = [&](double length) { return std::round(length / pixel) * pixel; };
    const std::vector<SmGroup> groups = groupSms(index, rows);
    const std::vector<Device>& devices = index.trace().devices;
    const std::uint32_t slots = std::ranges::max(devices, {}, &Device::warpsPerSm).warpsPerSm;
    const double headingHeight = devices.size() > 1 ? deviceHeadingHeight : 0;
    const QSizeF forTiles(room.width(), room.height() - headingHeight * devices.size());
    Arrangement best = arrange(groups, 1, 8, slots, forTiles, pixel);
    for (std::size_t columns = 1; columns <= std::min<std::size_t>(rows.size(), 64); ++columns) {
        for (const std::uint32_t across : {8, 16}) {
            const Arrangement other = arrange(groups, columns, across, slots, forTiles, pixel);
            const auto area = [](const Arrangement& each) { return each.tilePitch.width() * each.tilePitch.height(); };
            if (std::pair(other.merit(), area(other)) >= std::pair(best.merit(), area(best))) best = other;
        }
    }
    const double tileGap = snap(best.margin < 2 ? 0 : best.margin / 2);
    slotColumns = best.slotColumns;
    slotPitch = best.slotPitch;
    labelHeight = best.labelHeight;
    const double smaller = std::min(slotPitch.width(), slotPitch.height());
    slotGap = smaller < std::max(3 * pixel, 2.5) ? 0 : std::max(pixel, snap(smaller / 8));
    const QSizeF tileSize = best.tilePitch - QSizeF(2 * tileGap, 2 * tileGap);
    const QSizeF slotsSize(slotPitch.width() * slotColumns - slotGap,
                           slotPitch.height() * std::ceil(static_cast<double>(slots) / slotColumns) - slotGap);
    firstSlot = {
        snap((tileSize.width() - slotsSize.width()) / 2),
        snap(labelHeight + (tileSize.height() - labelHeight - slotsSize.height()) * (labelHeight > 0 ? 0.3 : 0.5))};

    double top = room.top();
    for (const Shelf& shelf : shelve(groups, best.columns)) {
        if (headingHeight > 0 && (deviceHeadings.empty() || deviceHeadings.back().first != shelf.device)) {
            deviceHeadings.emplace_back(shelf.device, QRectF(room.left(), top, room.width(), headingHeight));
            top += headingHeight;
        }
        double left = room.left();
        for (const SmGroup* group : shelf.groups) {
            QRectF& backdrop = backdrops.emplace_back();
            for (std::size_t i = 0; i < group->rows.size(); ++i) {
                const QPointF corner(snap(left + i % best.columns * best.tilePitch.width()),
                                     snap(top + std::size_t{i / best.columns} * best.tilePitch.height()));
                tiles[group->rows[i]] = {corner + QPointF(tileGap, tileGap), tileSize};
                backdrop |= QRectF(corner, best.tilePitch);
            }
            left = backdrop.right() + groupGap;
        }
        top += shelf.lines(best.columns) * best.tilePitch.height() + groupGap;
    }
    QRectF all;
    for (const QRectF& backdrop : backdrops) all |= backdrop;
    const QPointF centring(headingHeight > 0 ? 0 : snap(room.center().x() - all.center().x()),
                           snap((room.bottom() - all.bottom()) / 2));
    for (QRectF& rect : tiles) rect.translate(centring);
    for (QRectF& rect : backdrops) rect.translate(centring);
    for (auto& [device, rect] : deviceHeadings) rect.translate(centring);
}

} // namespace warpsight
