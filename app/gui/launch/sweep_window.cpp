#include "gui/launch/sweep_window.h"

#include "analysis/occupancy.h"
#include "gui/core/view.h"
#include "gui/launch/controls.h"
#include "gui/launch/number_field.h"
#include "gui/launch/sweep_plot.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QComboBox>
#include <QDialog>
#include <QLabel>
#include <QPushButton>

namespace warpsight {
namespace {

constexpr std::uint32_t mostSweepPoints = 32;

class SweepWindow : public QDialog {
public:
    SweepWindow(Tweaker& tweaker, QWidget* parent) : QDialog(parent), m_tweaker(tweaker), m_sweeper(tweaker) {
        setObjectName("sweep");
        m_field->addItems({"Block size", "Block count"});
        m_field->setMinimumContentsLength(9);
        m_keep->setAccessibleName("Keep the total of threads in the sweep");
        m_start->setAccessibleName("Start or stop the sweep");
        m_notes->setObjectName("muted");
        m_notes->setTextFormat(Qt::PlainText);
        m_notes->setWordWrap(true);
        auto* row = new QHBoxLayout;
        row->addWidget(m_field);
        for (const auto& [name, box] : {std::pair{"from", m_from}, {"to", m_to}}) {
            box->setMinimum(1);
            row->addWidget(makeRowLabel(name, box));
            row->addWidget(box);
        }
        row->addWidget(m_keep, 1);
        row->addWidget(m_start);
        auto* layout = new QVBoxLayout(this);
        layout->addLayout(row);
        layout->addWidget(new SweepPlot(m_sweeper, tweaker.workbench().player().state()), 1);
        layout->addWidget(m_notes);
        resize(900, 520);

        connect(m_field, &QComboBox::activated, this, [this] { suggestRange(); });
        connect(m_start, &QPushButton::clicked, this, [this] { m_sweeper.isRunning() ? m_sweeper.stop() : start(); });
        connect(&m_sweeper, &Sweeper::changed, this, [this] { refresh(); });
        connect(&tweaker, &Tweaker::changed, this, [this] { refresh(); });
    }

protected:
    void showEvent(QShowEvent* event) override {
        QDialog::showEvent(event);
        if (m_sweeper.provenance()) return;
        suggestRange();
        start();
    }
    void hideEvent(QHideEvent*) override { m_sweeper.stop(); }

private:
    ShapeField field() const { return m_field->currentIndex() == 0 ? ShapeField::BlockX : ShapeField::GridX; }

    /// Every legal block size with the same threads in all, or up to four waves of blocks.
    void suggestRange() {
        if (!m_tweaker.isReady()) return;
        const Trace& trace = m_tweaker.shown();
        const Launch& launch = trace.launches[m_tweaker.launch()];
        const Device& device = trace.deviceOf(launch);
        const Shape shape = m_tweaker.shape();
        const bool sizes = field() == ShapeField::BlockX;
        const std::uint64_t across = std::max<std::uint64_t>(1, Dim3{1, shape.block.y, shape.block.z}.count());
        const std::uint64_t rows = std::max<std::uint64_t>(1, Dim3{1, shape.grid.y, shape.grid.z}.count());
        const std::uint64_t wave = occupancyOf(device, trace.kernels[launch.kernel], shape).blocksPerWave;
        const auto most =
            static_cast<int>(sizes ? device.threadsPerBlock / across : std::max<std::uint64_t>(8, 4 * wave / rows));
        m_from->setValue(most / static_cast<int>(mostSweepPoints));
        m_to->setValue(most);
        m_keep->setChecked(sizes);
    }

    void start() {
        if (!m_tweaker.isReady()) return;
        setWindowTitle("Sweep of " + qt(m_tweaker.target().kernel));
        m_sweeper.start({m_tweaker.target(), m_tweaker.uneditedShape(), field(),
                         sweepValues(field(), m_from->value(), m_to->value(), mostSweepPoints), m_keep->isChecked()});
    }

    void refresh() {
        m_start->setEnabled(m_tweaker.isReady());
        m_start->setText(m_sweeper.isRunning() ? QString("Stop (%1%)").arg(qRound(100 * m_sweeper.progress()))
                                               : "Sweep");
        QStringList notes;
        if (const TracePtr& provenance = m_sweeper.provenance())
            for (const std::string& assumption : provenance->assumptions) notes << qt(assumption);
        m_notes->setText(notes.join(' '));
        m_notes->setVisible(!notes.empty());
    }

    Tweaker& m_tweaker;
    Sweeper m_sweeper;
    QComboBox* m_field = makeChooser("What to sweep");
    QSpinBox* m_from = new NumberField("Sweep from");
    QSpinBox* m_to = new NumberField("Sweep to");
    QCheckBox* m_keep = new QCheckBox("Keep the total of threads");
    QPushButton* m_start = new QPushButton("Sweep");
    QLabel* m_notes = new QLabel;
};

} // namespace

QWidget* makeSweepWindow(Tweaker& tweaker, QWidget* parent) {
    return new SweepWindow(tweaker, parent);
}

} // namespace warpsight
