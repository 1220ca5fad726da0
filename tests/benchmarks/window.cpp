// Times the real window, offscreen at 1920x1080: bench-window [BENCHMARK FLAGS] [TRACE.warp]
// With no trace it times start-up and a sweep. It takes one trace, so that the peak memory is that trace's alone;
// programs/shapes.cu makes them. A frame is a change of state and the repaint of all that it touches.
#include "analysis/moment.h"
#include "gui/compare/compare.h"
#include "gui/compare/compare_window.h"
#include "gui/launch/sweeper.h"
#include "gui/window/features.h"
#include "gui/window/main_window.h"
#include "trace/files.h"

#include <QApplication>
#include <QFileInfo>
#include <QProcess>
#include <QSettings>
#include <benchmark/benchmark.h>

#include <algorithm>
#include <chrono>
#include <ctime>
#include <fstream>
#include <iostream>
#include <malloc.h>
#include <random>

using namespace warpsight;

namespace {

constexpr int framesPerCase = 300;

double wallMs() {
    return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

double cpuMs() {
    return 1000.0 * std::clock() / CLOCKS_PER_SEC;
}

void forgetPeakMemory() {
    malloc_trim(0);
    std::ofstream("/proc/self/clear_refs") << 5;
}

double peakMegabytes() {
    std::ifstream status("/proc/self/status");
    std::string word;
    while (status >> word && word != "VmHWM:") continue;
    double kibibytes = 0;
    status >> kibibytes;
    return kibibytes * 1024 / 1e6;
}

void closeTrace(MainWindow& window) {
    window.workbench().setProgram({});
    window.player().show(nullptr);
    QApplication::processEvents();
    forgetPeakMemory();
}

/// Shows that the frames that were timed were painted.
struct PaintCounter : QObject {
    int count = 0;
    bool eventFilter(QObject*, QEvent* event) override {
        count += event->type() == QEvent::Paint;
        return false;
    }
};

void openAndPaint(MainWindow& window, const QString& path) {
    window.workbench().open(path);
    while (window.workbench().status()) QApplication::processEvents(QEventLoop::WaitForMoreEvents);
    window.player().setPlaying(false);
    QApplication::processEvents();
}

void benchOpen(benchmark::State& bench, MainWindow* window, const QString& path) {
    for ([[maybe_unused]] auto iteration : bench) {
        bench.PauseTiming();
        closeTrace(*window);
        bench.ResumeTiming();
        openAndPaint(*window, path);
    }
    if (!window->player().hasTrace()) return bench.SkipWithError("The trace did not open");
    double warps = 0;
    for (const Launch& launch : window->player().state().trace().launches) warps += launch.warps.size();
    bench.counters["warps"] = warps;
    bench.counters["bytes_per_warp"] = QFileInfo(path).size() / warps;
    bench.counters["peak_MB"] = peakMegabytes();
}

using Step = std::function<void(Player&, Span work, int frame)>;

void benchFrames(benchmark::State& bench, MainWindow* window, const QString& path, const Step& step,
                 const char* front) {
    if (!window->player().hasTrace()) openAndPaint(*window, path);
    Player& player = window->player();
    if (!player.hasTrace() || player.state().index->busy().empty())
        return bench.SkipWithError("The trace has no GPU work");
    const TraceIndex& index = *player.state().index;
    const Span work = Span{firstKernelIn(index, index.whole()), index.busy().back().endNs};
    player.showPart(work);
    window->raisePanel(front);
    // A view may begin work of its own when it is first painted.
    for (int pass = 0; pass < 3; ++pass) QApplication::processEvents();
    while (window->workbench().status()) QApplication::processEvents(QEventLoop::WaitForMoreEvents);
    PaintCounter paints;
    window->viewWidget("timeline")->installEventFilter(&paints);
    std::vector<double> wall;
    std::vector<double> cpu;
    for ([[maybe_unused]] auto iteration : bench) {
        wall.push_back(-wallMs());
        cpu.push_back(-cpuMs());
        step(player, work, static_cast<int>(wall.size()));
        QApplication::processEvents();
        wall.back() += wallMs();
        cpu.back() += cpuMs();
    }
    if (paints.count < framesPerCase) return bench.SkipWithError("Some frames were not painted");
    std::ranges::sort(wall);
    std::ranges::sort(cpu);
    bench.counters["p95_ms"] = wall[wall.size() * 95 / 100];
    bench.counters["p95_cpu_ms"] = cpu[cpu.size() * 95 / 100];
    bench.counters["peak_MB"] = peakMegabytes();
}

void play(Player& player, Span work, int) {
    player.playFor(work.lengthNs() / player.state().pace.nsPerSecond / framesPerCase);
}

void scrub(Player& player, Span work, int frame) {
    player.seek(work.startNs + static_cast<Nanos>(std::mt19937_64(frame)() % work.lengthNs()));
}

/// In from all of the work to a hundred-thousandth of it and out again, around three places.
void zoom(Player& player, Span work, int frame) {
    const int pass = frame / 100 % 3;
    const Nanos aroundNs = work.startNs + work.lengthNs() * (1 + 3 * pass) / 9;
    const double share = std::pow(1e-5, 1 - std::abs(frame % 100 - 50) / 50.0);
    player.seek(aroundNs);
    player.setZoom({aroundNs - static_cast<Nanos>((aroundNs - work.startNs) * share),
                    aroundNs + static_cast<Nanos>((work.endNs - aroundNs) * share) + 1});
}

/// With a block open in the grid and on the timeline, and blocks coloured by duration.
void inspect(Player& player, Span work, int frame) {
    scrub(player, work, frame);
    const std::vector<PlacedBlock> blocks = blocksDuring(*player.state().index, instant(player.state().playheadNs));
    if (!blocks.empty() && !player.state().selection)
        player.select(blockSubject(*player.state().index, blocks.back().ref));
    player.change([](ViewState& state) {
        state.openRow = state.selection.row;
        state.colorBy = ColorBy::Duration;
    });
}

/// Until the trace stands beside itself, with its blocks matched.
void benchCompare(benchmark::State& bench, MainWindow* window, const QString& path) {
    if (!window->player().hasTrace()) openAndPaint(*window, path);
    const TraceIndexPtr index = window->player().state().index;
    for ([[maybe_unused]] auto iteration : bench) {
        compareTraces(*window, index, index);
        for (QWidget* widget : window->findChildren<QWidget*>()) {
            auto* sides = dynamic_cast<CompareWindow*>(widget);
            while (sides && !sides->comparison()) QApplication::processEvents(QEventLoop::WaitForMoreEvents);
        }
        QApplication::processEvents();
    }
    // Both sides play, and so fill their caches.
    for (const double endMs = wallMs() + 200; wallMs() < endMs;) QApplication::processEvents();
    bench.counters["peak_MB"] = peakMegabytes();
}

/// Every block size for a lesson's launch, predicted.
void benchSweep(benchmark::State& bench, MainWindow* window) {
    Tweaker& tweaker = Tweaker::of(window->workbench());
    openAndPaint(*window, "waves/full");
    SweepPlan plan{tweaker.target(), window->player().state().trace().launches.front().shape};
    for (std::uint32_t threads = 32; threads <= 1024; threads += 32) plan.values.push_back(threads);
    Sweeper sweeper(tweaker);
    for ([[maybe_unused]] auto iteration : bench) {
        sweeper.start(plan);
        while (sweeper.isRunning()) QApplication::processEvents(QEventLoop::WaitForMoreEvents);
    }
    bench.counters["points"] = sweeper.points().size();
}

const char* const startUpChild = "--until-playing";

/// From the start of a new process until its opening lesson has been painted and has moved.
void benchStartUp(benchmark::State& bench) {
    for ([[maybe_unused]] auto iteration : bench) {
        QProcess child;
        const double startMs = wallMs();
        child.start(QApplication::applicationFilePath(), {startUpChild});
        if (!child.waitForReadyRead()) return bench.SkipWithError("No lesson played");
        bench.SetIterationTime((wallMs() - startMs) / 1000);
        child.waitForFinished();
        bench.counters["child_cpu_ms"] = child.readAll().toDouble();
    }
}

int playOpeningLesson(MainWindow& window) {
    startWindow(window, {});
    const ViewState& state = window.player().state();
    while (!state.index || state.playheadNs == state.zoom.startNs)
        QApplication::processEvents(QEventLoop::WaitForMoreEvents);
    QApplication::processEvents();
    std::cout << cpuMs() << std::flush;
    return 0;
}

} // namespace

int main(int argc, char** argv) {
    qputenv("QT_QPA_PLATFORM", "offscreen");
    benchmark::Initialize(&argc, argv);
    const QApplication application(argc, argv);
    const TemporaryDir settings;
    qputenv("XDG_DATA_HOME", settings.path().c_str());
    QSettings::setPath(QSettings::NativeFormat, QSettings::UserScope, settings.path().c_str());
    MainWindow window;
    window.resize(1920, 1080);
    const QString path = QApplication::arguments().value(1);
    if (path == startUpChild) return playOpeningLesson(window);
    if (path.isEmpty()) {
        benchmark::RegisterBenchmark("start-up", benchStartUp)
            ->Iterations(10)
            ->UseManualTime()
            ->Unit(benchmark::kMillisecond);
        benchmark::RegisterBenchmark("sweep", benchSweep, &window)->Iterations(3)->Unit(benchmark::kMillisecond);
        return benchmark::RunSpecifiedBenchmarks() == 0;
    }
    window.show();
    const std::string name = QFileInfo(path).completeBaseName().toStdString();
    benchmark::RegisterBenchmark((name + "/open").c_str(), benchOpen, &window, path)
        ->Iterations(3)
        ->MeasureProcessCPUTime()
        ->Unit(benchmark::kMillisecond);
    const auto timeFrames = [&](const std::string& action, const Step& step, const char* front = "gpu") {
        benchmark::RegisterBenchmark((name + action).c_str(), benchFrames, &window, path, step, front)
            ->Iterations(framesPerCase)
            ->Unit(benchmark::kMillisecond);
    };
    timeFrames("/play", play);
    timeFrames("/scrub", scrub);
    timeFrames("/zoom", zoom);
    timeFrames("/play-sm", play, "sm");
    timeFrames("/play-order", play, "order");
    timeFrames("/inspect", inspect);
    benchmark::RegisterBenchmark((name + "/compare").c_str(), benchCompare, &window, path)
        ->Iterations(1)
        ->Unit(benchmark::kMillisecond);
    return benchmark::RunSpecifiedBenchmarks() == 0;
}
