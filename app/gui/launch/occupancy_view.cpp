#include "gui/launch/occupancy_view.h"

#include "analysis/tweak/launch_fit.h"
#include "analysis/tweak/tweaks.h"
#include "trace/launch_edit.h"
#include "trace/text.h"

#include <fmt/core.h>

#include <utility>

namespace warpsight {

/// What is drawn, worked out once for each trace and launch.
struct OccupancyWidget::Sheet {
    Sheet(const ViewState& state, Index launchIndex);

    double height(double width) const;
    void draw(const Canvas& canvas, const QRectF& area) const;
    QString text() const { return heading + "\n" + notes.join("\n"); }

    static constexpr double barRow = 16;

    QString heading;
    bool refused = false;
    std::optional<Occupancy> occupancy;
    std::uint32_t blockSlots = 1;
    int hue = 0;
    QStringList notes;
};

namespace {

using OccupancySheet = OccupancyWidget::Sheet;

std::string timeBesideGhost(const ViewState& state, Index launch) {
    const auto lengthOf = [](const Launch& each) { return formatDuration(each.endNs - each.startNs); };
    const Trace& trace = state.trace();
    std::string text = "Takes " + lengthOf(trace.launches[launch]);
    if (!state.ghost) return text;
    const Trace& ghost = state.ghost->trace();
    const std::vector<Index> before = launchesOf(ghost, targetOf(trace, launch));
    if (before.empty() || !ghost.launches[before.front()].hasTimes()) return text;
    return fmt::format("{}; the ghost, {} ({})", text, lengthOf(ghost.launches[before.front()]),
                       ghost.origin == Trace::Origin::Measured ? "measured" : "predicted");
}

class OccupancyView : public View {
public:
    QString title() const override { return "Occupancy"; }
    QString subtitle(const ViewState& state) const override {
        if (state.trace().launches.empty()) return {};
        const Launch& launch = state.trace().launches[launchOnShow(state)];
        return qt(state.trace().kernels[launch.kernel].name + toString(launch.shape));
    }

protected:
    QString purpose() const override { return "How many blocks fit on an SM, and what limits them."; }

    void draw(const Canvas& canvas, const ViewState& state) override {
        if (state.trace().launches.empty()) return canvas.placeholder(canvas.area(), "No kernel was launched");
        const Index launch = launchOnShow(state);
        stillPart().draw(canvas, canvas.bounds(), qHashMulti(0, state.index->serial(), launch, state.hideFuture),
                         [&](const Canvas& layer) { OccupancySheet(state, launch).draw(layer, layer.area()); });
    }

private:
    static Index launchOnShow(const ViewState& state) {
        const Index launch = selectedLaunch(state);
        return launch == none ? 0 : launch;
    }
};

} // namespace

OccupancyWidget::Sheet::Sheet(const ViewState& state, Index launchIndex) : hue(state.index->hueOf(launchIndex)) {
    const Trace& trace = state.trace();
    const Launch& launch = trace.launches[launchIndex];
    const Device& device = trace.deviceOf(launch);
    const Kernel& kernel = trace.kernels[launch.kernel];
    const bool measured = trace.origin == Trace::Origin::Measured;
    const Occupancy fit = occupancyOf(device, kernel, launch.shape);
    if (state.hideFuture) {
        heading = "Occupancy is hidden until the answer is revealed";
    } else if (launch.status == Launch::Status::Rejected || fit.blocksPerSm == 0) {
        refused = true;
        heading = qt(whyIllegal(device, kernel, launch.shape).value_or("The launch was refused"));
        const std::string error = launch.call == none ? "" : trace.calls[launch.call].error;
        if (!measured) notes << "CUDA would refuse this launch, and nothing would run.";
        if (measured && !error.empty()) notes << qt("CUDA returned " + error + ", and nothing ran.");
    } else {
        heading = qt(describeLimit(fit));
        occupancy = fit;
        blockSlots = device.blocksPerSm;
        notes << qt(describeWaves(fit, launch.shape));
        notes << qt(fmt::format("In theory: {} an SM, {} of warp slots", formatCount(fit.blocksPerSm, "block"),
                                formatShare(theoreticalSlotShare(device, fit, launch.shape))));
        if (const auto seen = observedOccupancy(trace, launch, state.index->blocks(launchIndex)))
            notes << qt(fmt::format("{}: at most {}, {} on average", measured ? "Measured" : "Predicted",
                                    seen->mostBlocksPerSm, formatShare(seen->slotShare)));
        if (launch.hasTimes()) notes << qt(timeBesideGhost(state, launchIndex));
        if (const auto textbook = describeTextbook(fit)) notes << qt(*textbook);
    }
}

double OccupancyWidget::Sheet::height(double width) const {
    double total = Canvas::heightOf(heading, Type::Strong, width) + 4 + (occupancy ? 4 * barRow + 4 : 0);
    for (const QString& note : notes) total += Canvas::heightOf(note, Type::Small, width) + 1;
    return total;
}

void OccupancyWidget::Sheet::draw(const Canvas& canvas, const QRectF& area) const {
    const Theme& theme = canvas.theme();
    QRectF rest = area;
    rest.setTop(rest.top() + 4 + canvas.paragraph(rest, heading, Type::Strong, refused ? theme.error : theme.text));
    if (occupancy) {
        const double labelWidth = canvas.widthOf("Shared memory", Type::Small) + 10;
        const double countWidth = canvas.widthOf("512 blocks", Type::Small) + 8;
        for (const Limiter limiter : {Limiter::Warps, Limiter::Registers, Limiter::Shared, Limiter::Blocks}) {
            const std::uint32_t blocks = occupancy->blocksBy[static_cast<std::size_t>(limiter)];
            const bool binds = blocks == occupancy->blocksPerSm;
            const QRectF row(rest.left(), rest.top(), rest.width(), barRow);
            QString label = qt(limiterInWords(limiter));
            label[0] = label[0].toUpper();
            canvas.text(row, label, Type::Small, binds ? theme.text : theme.muted);
            QRectF bar = row.adjusted(labelWidth, 3, -countWidth, -3);
            bar.setWidth(std::max(3.0, bar.width() * std::min(blocks, blockSlots) / blockSlots));
            canvas.rounded(bar, 2.5, binds ? theme.hue(hue) : theme.line);
            canvas.text(row, blocks == Occupancy::unlimited ? "no limit" : qt(formatCount(blocks, "block")),
                        Type::Small, binds ? theme.text : theme.muted, Qt::AlignRight);
            rest.setTop(row.bottom());
        }
        rest.setTop(rest.top() + 4);
    }
    for (const QString& note : notes)
        rest.setTop(rest.top() + 1 + canvas.paragraph(rest, note, Type::Small, theme.muted));
}

Index selectedLaunch(const ViewState& state) {
    if (state.selection.launch != none || !state.selection.line.known()) return state.selection.launch;
    const std::span<const Index> launches = state.index->launchesAt(state.selection.line);
    return launches.empty() ? none : launches.front();
}

std::unique_ptr<View> makeOccupancyView() {
    return std::make_unique<OccupancyView>();
}

OccupancyWidget::OccupancyWidget(const ViewState& state) : m_state(state) {
    setAccessibleName("Occupancy");
}

void OccupancyWidget::setLaunch(Index launch) {
    const std::size_t key =
        qHashMulti(0, m_state.index->serial(), m_state.ghost ? m_state.ghost->serial() : 0, launch, m_state.hideFuture);
    if (std::exchange(m_sheetKey, key) == key) return;
    const int heightBefore = heightForWidth(width());
    m_sheet = std::make_shared<const Sheet>(m_state, launch);
    setAccessibleDescription(m_sheet->text());
    // It would lay the whole window out again.
    if (heightForWidth(width()) != heightBefore) updateGeometry();
    update();
}

int OccupancyWidget::heightForWidth(int width) const {
    return m_sheet ? static_cast<int>(std::ceil(m_sheet->height(width))) : 0;
}

void OccupancyWidget::paintEvent(QPaintEvent*) {
    QPainter painter(this);
    if (m_sheet) m_sheet->draw(Canvas(painter, size(), m_state.theme, m_texts), rect());
}

} // namespace warpsight
