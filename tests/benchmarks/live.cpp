// The time from a changed value to the painted, measured result, through the real window and recorder. Needs a GPU.
//   bench-live          lessons, and a user's program with a standby process ready
//   bench-live leaks    a thousand tweaks, with the memory of every process on the way
#include "gui/window/features.h"
#include "gui/window/main_window.h"
#include "lesson/lesson.h"
#include "trace/error.h"
#include "trace/files.h"
#include "trace/text.h"

#include <fmt/core.h>

#include <QApplication>
#include <QDir>
#include <QSettings>
#include <QSpinBox>
#include <QTest>

#include <algorithm>
#include <set>
#include <utility>

namespace warpsight {
namespace {

void runEventsFor(int ms) {
    QEventLoop loop;
    QTimer::singleShot(ms, &loop, &QEventLoop::quit);
    loop.exec();
}

class LiveWindow : public QObject {
public:
    LiveWindow() {
        m_window.resize(1920, 1080);
        m_window.show();
        for (QWidget* widget : m_window.findChildren<QWidget*>()) {
            if (dynamic_cast<ViewWidget*>(widget)) {
                widget->installEventFilter(this);
                m_views.push_back(widget);
            }
            if (widget->accessibleName() == "Grid x") m_blocks = qobject_cast<QSpinBox*>(widget);
        }
        connect(&workbench(), &Workbench::notice, this, [this](const QString& text, Severity severity) {
            if (severity == Severity::Problem) m_problem = text;
        });
        connect(&m_window.player(), &Player::traceChanged, this, [this] { m_arrivedMs = elapsedMs(); });
        startRecorder(m_window);
        runUntil([&] { return workbench().recorder().hello().has_value(); });
        if (!workbench().recorder().hasDevice()) throw Error(workbench().recorder().hello().value_or(Hello{}).advice);
    }

    Workbench& workbench() { return m_window.workbench(); }
    const Trace& trace() { return m_window.player().state().trace(); }
    double arrivedMs() const { return m_arrivedMs; }

    void run(RecordRequest program) {
        workbench().setProgram(std::move(program));
        m_arrivedMs = -1;
        m_clock.start();
        workbench().run();
        runUntil([&] { return m_arrivedMs >= 0; });
        QCoreApplication::processEvents();
    }

    /// Types the number of blocks, and returns the time from Enter to the end of the painting.
    double tweak(int blocks) {
        m_blocks->selectAll();
        QTest::keyClicks(m_blocks, QString::number(blocks));
        const double ms = untilPainted([&] { QTest::keyClick(m_blocks, Qt::Key_Return); });
        if (trace().origin != Trace::Origin::Measured || std::cmp_not_equal(trace().launches[0].shape.grid.x, blocks))
            throw Error("The result is not a measurement of the typed shape.");
        return ms;
    }

protected:
    bool eventFilter(QObject* view, QEvent* event) override {
        if (event->type() == QEvent::Paint && m_arrivedMs >= 0) m_unpainted.erase(view);
        return false;
    }

private:
    double elapsedMs() const { return static_cast<double>(m_clock.nsecsElapsed()) * 1e-6; }

    double untilPainted(const std::function<void()>& act) {
        m_arrivedMs = -1;
        for (QWidget* view : m_views)
            if (!view->visibleRegion().isEmpty()) m_unpainted.insert(view);
        if (m_unpainted.empty()) throw Error("No view is on show.");
        m_clock.start();
        act();
        runUntil([&] { return m_unpainted.empty(); });
        return elapsedMs();
    }

    void runUntil(const std::function<bool()>& done) {
        QTimer deadline;
        deadline.setSingleShot(true);
        deadline.start(60'000);
        while (!done()) {
            if (!m_problem.isEmpty()) throw Error(m_problem.toStdString());
            if (!deadline.isActive()) throw Error("No result came within a minute.");
            QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
        }
    }

    MainWindow m_window;
    QSpinBox* m_blocks = nullptr;
    QElapsedTimer m_clock;
    QString m_problem;
    double m_arrivedMs = -1;
    std::vector<QWidget*> m_views;
    std::set<QObject*> m_unpainted; ///< On show, and not painted since the result arrived.
};

double quantile(std::vector<double> values, double share) {
    std::ranges::sort(values);
    return values[static_cast<std::size_t>(share * static_cast<double>(values.size()))];
}

/// Alternates between `blocks` and one fewer, `pauseMs` after each result.
void timeTweaks(LiveWindow& window, const std::string& name, RecordRequest program, int blocks, int count,
                int pauseMs) {
    window.run(std::move(program));
    window.tweak(blocks + 1);
    std::vector<double> painted;
    std::vector<double> arrived;
    std::vector<double> own;
    for (int i = 0; i < count; ++i) {
        runEventsFor(pauseMs);
        painted.push_back(window.tweak(blocks - i % 2));
        arrived.push_back(window.arrivedMs());
        own.push_back(static_cast<double>(window.trace().endNs() - window.trace().runs[0].startNs) * 1e-6);
    }
    fmt::print("{:<26} {:>8} {:>8.1f} {:>8.1f} {:>9.1f} {:>9.1f}\n", name,
               formatCount(window.trace().launches[0].shape.warpCount()), quantile(painted, 0.5),
               quantile(painted, 0.95), quantile(arrived, 0.5), quantile(own, 0.5));
    std::fflush(stdout);
}

void timeAll(LiveWindow& window) {
    fmt::print("{:<26} {:>8} {:>8} {:>8} {:>9} {:>9}\n", "milliseconds", "warps", "median", "95%", "unpainted",
               "program");
    timeTweaks(window, "indexing/rounded-up", {.lesson = "indexing/rounded-up"}, 5, 31, 20);
    timeTweaks(window, "waves/full", {.lesson = "waves/full"}, 265, 31, 20);
    timeTweaks(window, "sandbox", {.lesson = "sandbox", .arguments = {"threads=256"}}, 256, 31, 20);
    timeTweaks(window, "waves/full", {.lesson = "waves/full"}, 3125, 31, 20);
    timeTweaks(window, "waves/one-thread", {.lesson = "waves/one-thread"}, 100'000, 31, 20);
    const std::filesystem::path file = findLesson("grid-stride").value_or(LessonChoice{}).lesson.program;
    constexpr int standbyStartMs = 1000;
    timeTweaks(window, "a user's grid-stride.cu", {.files = {{file.string(), readFile(file)}}}, 4096, 7,
               standbyStartMs);
}

/// Prints the resident memory of a process and of all below it.
void printMemoryOf(const QString& process) {
    const auto field = [](const QString& of, const char* name) {
        QFile status("/proc/" + of + "/status");
        status.open(QIODevice::ReadOnly);
        return QString(status.readAll()).section(name, 1).section('\n', 0, 0).simplified();
    };
    fmt::print("  {} {}", field(process, "Name:").toStdString(), field(process, "VmRSS:").toStdString());
    for (const QString& other : QDir("/proc").entryList({"[0-9]*"}))
        if (field(other, "PPid:") == process) printMemoryOf(other);
}

void watchForLeaks(LiveWindow& window) {
    window.run({.lesson = "waves/full"});
    for (int i = 0; i <= 1000; ++i) {
        window.tweak(300 + i % 100 * 7);
        if (i % 100 != 0) continue;
        QProcess query;
        query.start("nvidia-smi", {"--query-gpu=memory.used", "--format=csv,noheader"});
        query.waitForFinished();
        fmt::print("{:>4} tweaks:", i);
        printMemoryOf(QString::number(QCoreApplication::applicationPid()));
        fmt::print("  GPU {}\n", query.readAll().simplified().toStdString());
        std::fflush(stdout);
    }
}

} // namespace
} // namespace warpsight

int main(int argc, char** argv) {
    using namespace warpsight;
    try {
        qputenv("QT_QPA_PLATFORM", "offscreen");
        const QApplication application(argc, argv);
        const TemporaryDir settings;
        QSettings::setPath(QSettings::NativeFormat, QSettings::UserScope, settings.path().c_str());
        LiveWindow window;
        QApplication::arguments().contains("leaks") ? watchForLeaks(window) : timeAll(window);
        return 0;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "bench-live: %s\n", error.what());
        return 1;
    }
}
