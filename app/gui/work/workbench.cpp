#include "gui/work/workbench.h"

#include "lesson/input.h"
#include "protocol/requests.h"
#include "trace/error.h"
#include "trace/files.h"
#include "trace/warp_file.h"

#include <QFileInfo>

#include <algorithm>
#include <utility>

namespace warpsight {
namespace {

const char* const traceChannel = "trace";

/// What would record this trace again; nothing, unless it came from a lesson that is here.
RecordRequest programBehind(const Trace& trace, const QString& input) {
    RecordRequest request{.arguments = trace.arguments, .edits = trace.edits};
    try {
        const std::optional<LessonChoice> choice = lessonBehind(input.toStdString(), trace);
        if (!choice) return request;
        if (choice->lesson.bundled) {
            request.lesson = choice->name();
            return request;
        }
        applyVariant(*choice, request);
        askForSource(*choice, request);
    } catch (const Error&) {
        request.files.clear(); // The trace still plays when its lesson has been changed or removed.
    }
    return request;
}

} // namespace

Workbench::Workbench() {
    connect(&m_jobs, &Jobs::failed, this,
            [this](const QString& message) { Q_EMIT notice(message, Severity::Problem); });
    connect(&m_jobs, &Jobs::statusChanged, this, &Workbench::statusChanged);
    connect(&m_recorder, &RecorderClient::statusChanged, this, &Workbench::statusChanged);
}

void Workbench::open(const QString& input) {
    if (input.endsWith(".cu", Qt::CaseInsensitive)) {
        Q_EMIT sourceWanted(input);
        return;
    }
    m_recorder.abandon();
    loadThen(
        "Opening " + QFileInfo(input).fileName(),
        [name = input.toStdString()](const std::stop_token&) { return loadInput(name); },
        [this, input](const TraceIndexPtr& index) {
            setProgram(programBehind(index->trace(), input));
            m_baseline = index;
            m_showsProgram = true;
            m_player.show(index);
            Q_EMIT opened(input);
        });
}

void Workbench::save(const QString& path) {
    if (!m_player.hasTrace()) return;
    write("Saving", path, [trace = m_player.state().index->tracePtr(), path](const JobControl&) {
        saveTrace(*trace, path.toStdString());
    });
}

void Workbench::write(const QString& verb, const QString& path, const std::function<void(const JobControl&)>& work) {
    if (path.isEmpty()) return;
    m_jobs.start(
        {}, verb + " " + QFileInfo(path).fileName(),
        [path, work](const JobControl& control) {
            work(control);
            return path;
        },
        [this](const QString& saved) { Q_EMIT notice("Saved " + saved, Severity::Note); });
}

void Workbench::load(const QString& label, std::function<Trace(const std::stop_token&)> make, Player::Arrival arrival) {
    loadThen(label, std::move(make),
             [this, arrival](TraceIndexPtr index) { m_player.show(std::move(index), arrival); });
}

void Workbench::loadThen(const QString& label, std::function<Trace(const std::stop_token&)> make,
                         std::function<void(TraceIndexPtr)> show) {
    m_jobs.start(
        traceChannel, label,
        [make = std::move(make)](const JobControl& control) { return indexTrace(make(control.stop), control.stop); },
        std::move(show));
}

void Workbench::setProgram(RecordRequest program) {
    m_recorder.abandon();
    m_jobs.cancel(traceChannel);
    m_program = std::move(program);
    m_baseline.reset();
    m_hasRun = false;
    m_showsProgram = false;
    Q_EMIT programChanged();
}

QString Workbench::obstacle() const {
    if (!hasProgram()) return "Choose a lesson or open a .cu file to have something to run.";
    const std::optional<Hello>& hello = m_recorder.hello();
    if (!hello || (hello->device && (hello->canCompile || m_program.files.empty()))) return {};
    return hello->advice.empty() ? "Live runs need an NVIDIA GPU and the CUDA Toolkit."
                                 : QString::fromStdString(hello->advice);
}

void Workbench::run(const std::function<void(RecordRequest&)>& adjust) {
    m_refusal.clear();
    Q_EMIT aboutToRun();
    if (!m_refusal.isEmpty()) {
        Q_EMIT notice(m_refusal, Severity::Problem);
        return;
    }
    m_player.pinGhost({});
    m_player.expectTrace();
    record(adjust, [this](const Bytes& bytes) {
        loadThen(
            "Reading the recording", [bytes](const std::stop_token&) { return decodeTrace(*bytes); },
            [this](const TraceIndexPtr& index) {
                m_baseline = index;
                m_player.show(index,
                              std::exchange(m_showsProgram, true) ? Player::Arrival::Rerun : Player::Arrival::Fresh);
            });
    });
}

void Workbench::showBaseline() {
    m_jobs.cancel(traceChannel);
    m_player.show(m_baseline, Player::Arrival::Rerun);
}

void Workbench::record(const std::function<void(RecordRequest&)>& adjust,
                       const std::function<void(const Bytes&)>& take) {
    if (const QString why = obstacle(); !why.isEmpty()) {
        Q_EMIT notice(why, Severity::Problem);
        return;
    }
    RecordRequest request = m_program;
    request.warm = m_hasRun || !request.lesson.empty();
    if (adjust) adjust(request);
    try {
        completeFiles(request);
    } catch (const Error& error) {
        Q_EMIT notice(error.what(), Severity::Problem);
        return;
    }
    m_hasRun = true;
    const auto recorded = [this, take](Recorded result) {
        Q_EMIT compiled(result.warnings);
        take(std::make_shared<const std::string>(std::move(result.warpBytes)));
    };
    const auto failed = [this](const Failed& failure) {
        if (failure.superseded) return;
        Q_EMIT compiled(failure.diagnostics);
        // The editor lists the compiler's own words.
        const QString message = QString::fromStdString(failure.message);
        const bool listed = std::ranges::any_of(failure.diagnostics, &Diagnostic::isError);
        Q_EMIT notice(listed ? message.section('\n', 0, 1) : message, Severity::Problem);
    };
    m_recorder.record(std::move(request), {recorded, failed});
}

void Workbench::stop() {
    m_recorder.stop();
    m_jobs.cancelAll();
}

std::optional<Jobs::Status> Workbench::status() const {
    const std::optional<Jobs::Status> job = m_jobs.status();
    return job || !m_recorder.isBusy() ? job : Jobs::Status{m_recorder.progress()};
}

} // namespace warpsight
