// Where the SMs' tiles and their slots go. Each group of SMs stays together on its own backdrop.
#pragma once

#include "analysis/placement.h"

#include <QRectF>

namespace warpsight {

struct GpuLayout {
    static constexpr double deviceHeadingHeight = 20;

    std::vector<QRectF> tiles; ///< By row; null for an SM that is not on show.
    std::vector<QRectF> backdrops;
    std::vector<std::pair<Index, QRectF>> deviceHeadings; ///< Only if there are several devices.
    double labelHeight = 0;                               ///< 0 if the tiles are too small for their numbers.
    std::uint32_t slotColumns = 8;
    QPointF firstSlot; ///< From a tile's corner.
    QSizeF slotPitch;
    double slotGap = 0;

    GpuLayout() = default;
    /// All lengths come out as multiples of `pixel`, unless the slots must be smaller than one.
    GpuLayout(const TraceIndex& index, const std::vector<Index>& rows, const QRectF& room, double pixel);

    QRectF slotRect(Index row, std::size_t slot) const {
        const QPointF step(slot % slotColumns * slotPitch.width(),
                           std::size_t{slot / slotColumns} * slotPitch.height());
        return {tiles[row].topLeft() + firstSlot + step, slotPitch - QSizeF(slotGap, slotGap)};
    }
};

} // namespace warpsight
