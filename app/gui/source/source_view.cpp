#include "gui/source/source_view.h"

#include "analysis/lines/inside.h"
#include "analysis/moment.h"
#include "gui/core/scroller.h"
#include "gui/source/code_colors.h"
#include "gui/source/lane_margin.h"
#include "gui/source/listing.h"

#include <algorithm>
#include <utility>

namespace warpsight {
namespace {

/// What the view scrolls to: a lesson's line, the recorded warp's, the selection's, or else that of the first launch in
/// the zoom.
SourceLine lineOnShow(const ViewState& state) {
    if (state.spotlight.known() && state.selection.kind != Subject::Kind::Line) return state.spotlight;
    if (const std::optional<Inside> inside = insideOf(*state.index, state.selection, state.playheadNs);
        inside && (!state.selection || state.selection.blockRef() == inside->blockRef())) {
        const Span span = BlockClock(*state.index, *inside).span();
        SourceLine line = lineAt(*state.index, *inside, std::min(state.playheadNs, span.endNs - 1));
        if (!line.known()) line = state.trace().kernels[inside->launch->kernel].where;
        if (line.known()) return line;
    }
    if (state.selection.line.known()) return state.selection.line;
    const std::vector<Index> launches = launchesOnShow(*state.index, state.zoom, state.playheadNs, 6);
    const SourceLine line = launches.empty() ? SourceLine{} : state.trace().launches[launches.front()].where;
    return line.known() ? line : SourceLine{0, 1};
}

class SourceView : public View {
public:
    QString title() const override { return "Source"; }
    QString subtitle(const ViewState& state) const override {
        return state.trace().sources.empty() ? "" : qt(state.trace().sources[lineOnShow(state).file].name);
    }

protected:
    QString purpose() const override { return "The program that was run."; }
    bool react(const Gesture& gesture, Player&) override { return m_scroller.react(gesture); }

    void draw(const Canvas& canvas, const ViewState& state) override {
        m_area = {};
        if (state.trace().sources.empty())
            return canvas.placeholder(canvas.area(), "No source",
                                      "This trace was recorded from a program that was already built.");
        const SourceLine wanted = lineOnShow(state);
        layOut(canvas, state, wanted);

        std::set<std::uint32_t> running; // The first lines of the kernels that are.
        state.index->launchesDuring(instant(state.playheadNs), [&](Index each) {
            const Launch& launch = state.trace().launches[each];
            const SourceLine where = state.trace().kernels[launch.kernel].where;
            const bool here = where.file == m_file && where.line > 0 && where.line <= m_listing.deviceCode.size();
            if (here && launch.hasTimes() && launch.startNs <= state.playheadNs)
                running.insert(m_listing.deviceCode[where.line - 1]);
        });
        const auto lineOf = [&](const Subject& subject) { return subject.line.file == m_file ? subject.line.line : 0; };
        const std::optional<Inside> inside = insideOf(*state.index, state.selection, state.playheadNs);
        m_marginLaunch = inside && !state.hideFuture ? inside->launchIndex : none;
        const std::size_t key =
            qHashMulti(qHashRange(running.begin(), running.end()), m_key, m_scroller.offset(), m_marginLaunch,
                       lineOf(state.hover), lineOf(state.selection), state.spotlight.line);
        stillPart().draw(canvas, canvas.bounds(), key, [&](const Canvas& layer) {
            for (std::size_t row = firstRow(); row < endRow(); ++row) drawRow(layer, state, row, running);
            m_scroller.drawBar(layer);
        });
        const auto pointAt = [&](SourceLine line, const QColor& color) {
            const std::optional<QRectF> place = placeOf(lineSubject(line), state);
            if (!place) return;
            const QPointF tip(place->left() - 1, place->top() + m_rowHeight / 2);
            canvas.arrow(tip - QPointF(9, 0), tip, color, 2.2);
        };
        pointAt(hostLineAt(state.trace(), state.playheadNs), state.theme.text);
        if (inside) pointAt(lineAt(*state.index, *inside, state.playheadNs), state.theme.measured);
    }

    Subject subjectAt(QPointF point, const ViewState&) const override {
        const auto row = firstRow() + static_cast<std::size_t>(std::max(0.0, point.y() - m_area.top()) / m_rowHeight);
        return m_area.contains(point) && row < endRow() ? lineSubject({m_file, m_listing.rows[row].line}) : Subject{};
    }

    std::optional<QRectF> placeOf(const Subject& subject, const ViewState&) const override {
        const auto [first, end] = m_listing.rowsOf(subject.line.line);
        if (subject.line.file != m_file || first < firstRow() || first >= endRow()) return std::nullopt;
        return rectOf(first) | rectOf(std::clamp(end, first + 1, endRow()) - 1);
    }

private:
    // It scrolls by whole rows, so that none is ever cut.
    std::size_t firstRow() const { return std::lround(m_scroller.offset() / m_rowHeight); }
    std::size_t endRow() const {
        return std::min<std::size_t>(firstRow() + std::lround(m_area.height() / m_rowHeight), m_listing.rows.size());
    }
    QRectF rectOf(std::size_t row) const {
        return {m_area.left(), m_area.top() + (row - firstRow()) * m_rowHeight, m_area.width(), m_rowHeight};
    }

    void layOut(const Canvas& canvas, const ViewState& state, SourceLine wanted) {
        m_area = canvas.area();
        m_type = m_area.width() >= 540 ? Type::Code : Type::SmallCode;
        m_rowHeight = m_type == Type::Code ? 19 : 17;
        m_area.setHeight(std::floor(m_area.height() / m_rowHeight) * m_rowHeight);
        m_advance = canvas.widthOf(QString(50, '0'), m_type) / 50;
        m_file = wanted.file;
        const std::size_t key = qHashMulti(0, state.index->serial(), m_file, m_area.width());
        if (std::exchange(m_key, key) != key) {
            const std::string text = sourceAsRun(state.trace(), m_file);
            m_gutter = canvas.widthOf(QString::number(std::ranges::count(text, '\n') + 1), Type::TinyCode) + 12;
            m_margin = hasSlowedTimes(state.trace()) ? laneMarginWidth : 0;
            m_gutter += m_margin;
            m_listing = {text, std::max(8, static_cast<int>((m_area.width() - m_gutter) / m_advance))};
        }
        m_scroller.fit(m_area, m_listing.rows.size() * m_rowHeight);
        const auto [first, end] = m_listing.rowsOf(wanted.line);
        // A line that was clicked stays where it is. Any other has its context round it, whatever was on show before.
        const double spare = state.selection.kind == Subject::Kind::Line
                                 ? 0
                                 : std::max(0.0, m_area.height() / m_rowHeight - (end - first));
        const double above = std::floor(spare / 3);
        const double below = spare - above;
        m_scroller.follow(
            (first - above) * m_rowHeight, (end + below) * m_rowHeight,
            qHashMulti(0, state.index->serial(), state.selection.line.line, state.spotlight.line, m_file));
    }

    void drawRow(const Canvas& canvas, const ViewState& state, std::size_t number,
                 const std::set<std::uint32_t>& running) const {
        const Theme& theme = state.theme;
        const Listing::Row& row = m_listing.rows[number];
        const SourceLine line{m_file, row.line};
        const QRectF rect = rectOf(number);
        const std::span<const Index> launches = state.index->launchesAt(line);
        const QColor hue = launches.empty() ? theme.accent : theme.hueOf(*state.index, launches.front());
        const std::uint32_t definition = m_listing.deviceCode[row.line - 1];
        if (definition) {
            const bool runs = running.contains(definition);
            canvas.fill(rect, theme.tint(theme.measured, runs ? 0.13 : 0.06));
            canvas.fill({rect.left() + m_gutter - 7, rect.top(), 2, rect.height()},
                        theme.tint(theme.measured, runs ? 1 : 0.45));
        }
        const Emphasis emphasis = line == state.spotlight
                                      ? Emphasis::Selected
                                      : emphasisOf(state, [&](const Subject& subject) { return subject.line == line; });
        if (emphasis != Emphasis::None)
            canvas.fill(rect, theme.tint(hue, emphasis == Emphasis::Selected ? 0.24 : 0.13));
        if (emphasis == Emphasis::Selected) canvas.fill({rect.right() - 3, rect.top(), 3, rect.height()}, theme.text);
        if (!row.continued) {
            canvas.text({rect.topLeft(), QSizeF(m_gutter - 11, rect.height())}, QString::number(row.line),
                        Type::TinyCode, emphasis == Emphasis::None ? theme.faint : theme.text, Qt::AlignRight);
        }
        double end = rect.left();
        for (const Listing::Piece& piece : row.pieces) {
            const double left = rect.left() + m_gutter + piece.column * m_advance;
            const QColor color =
                piece.kind == CodeToken::Kind::Chevrons ? theme.ink(hue) : colorOfToken(theme, piece.kind);
            end = left + canvas.text({left, rect.top(), canvas.bounds().right() - left + m_advance, rect.height()},
                                     piece.text, m_type, color);
        }
        if (const Index launch =
                m_marginLaunch == none || row.continued ? none : launchThatRan(*state.index, line, m_marginLaunch);
            launch != none) {
            const LineStats& stats = state.index->lineTable(launch).at(line);
            drawLaneUse(canvas, {rect.topLeft(), QSizeF(m_margin, rect.height())}, stats);
            drawLineWaste(canvas, {QPointF(end, rect.top()), rect.bottomRight() - QPointF(6, 0)}, stats);
        }
        if (definition == row.line && !row.continued && rect.right() - end > 36) {
            canvas.text(rect.adjusted(0, 0, -6, 0), rect.right() - end > 76 ? "device code" : "GPU", Type::Tiny,
                        theme.measured, Qt::AlignRight);
        }
    }

    std::size_t m_key = 0;
    Index m_file = 0;
    Listing m_listing;
    QRectF m_area;
    Type m_type = Type::Code;
    double m_rowHeight = 1;
    double m_advance = 1;
    double m_gutter = 0;
    double m_margin = 0;         ///< The part of the gutter that shows lane use,
    Index m_marginLaunch = none; ///< and the launch whose figures come first there.
    Scroller m_scroller;
};

} // namespace

std::unique_ptr<View> makeSourceView() {
    return std::make_unique<SourceView>();
}

} // namespace warpsight
