// The two pictures of a SlotUse. Their cost follows their pixels.
#pragma once

#include "gui/timeline/timeline_layout.h"

namespace warpsight {

/// The stronger the colour, the fuller the SM; stripes where launches share it. Any use at all shows.
void drawHeatBand(const Canvas& canvas, const ViewState& state, const TimelineLayout& layout, const SlotUse& use,
                  const TimelineLayout::SmBand& band);

/// The share of all warp slots that is in use, with the ghost's as a dashed line.
void drawSlotCurve(const Canvas& canvas, const ViewState& state, const TimelineLayout& layout, const SlotUse& use,
                   const SlotUse& ghostUse);

/// The curve's value beside the playhead.
void drawSlotShare(const Canvas& canvas, const ViewState& state, const TimelineLayout& layout);

} // namespace warpsight
