#include "gui/views.h"

#include "gui/findings/findings_view.h"
#include "gui/gpu/gpu_view.h"
#include "gui/grid/grid_view.h"
#include "gui/inside/inside_views.h"
#include "gui/inspector/inspector_view.h"
#include "gui/launch/occupancy_view.h"
#include "gui/order/order_view.h"
#include "gui/output/output_view.h"
#include "gui/sm/sm_view.h"
#include "gui/source/source_view.h"
#include "gui/timeline/timeline_view.h"
#include "trace/error.h"

namespace warpsight {
namespace {

struct ViewEntry {
    const char* name;
    std::unique_ptr<View> (*make)();
};

constexpr ViewEntry viewEntries[] = {
    // clang-format off
    {"grid", makeGridView},
    {"gpu", makeGpuView},
    {"sm", makeSmView},
    {"timeline", makeTimelineView},
    {"source", makeSourceView},
    {"output", makeOutputView},
    {"inspector", makeInspectorView},
    {"occupancy", makeOccupancyView},
    {"order", makeOrderView},
    {"findings", makeFindingsView},
    {"lanes", makeLanesView},
    {"barriers", makeBarriersView},
    {"memory", makeMemoryView},
    {"ptx", makePtxView},
    // clang-format on
};

} // namespace

QStringList viewNames() {
    QStringList names;
    for (const ViewEntry& entry : viewEntries) names << entry.name;
    return names;
}

std::unique_ptr<View> makeView(const QString& name) {
    for (const ViewEntry& entry : viewEntries) {
        if (name == entry.name) return entry.make();
    }
    throw UsageError(
        ("There is no view '" + name + "'. Choose from " + viewNames().join(", ") + "; or all, on its own.")
            .toStdString());
}

} // namespace warpsight
