#include "gui/work/recorder_client.h"

#include "protocol/requests.h"
#include "trace/error.h"
#include "trace/files.h"

#include <utility>

namespace warpsight {

RecorderClient::RecorderClient() {
    m_overtake.setSingleShot(true);
    m_overtake.setInterval(400);
    connect(&m_overtake, &QTimer::timeout, this, [this] { abandonBefore(m_lastJob); });
    m_stopDeadline.setSingleShot(true);
    m_stopDeadline.setInterval(20'000);
    connect(&m_stopDeadline, &QTimer::timeout, this, [this] { lose("The recorder did not answer Stop."); });
}

RecorderClient::~RecorderClient() {
    shutDown();
    for (QProcess* process : findChildren<QProcess*>()) process->waitForFinished(2000);
}

void RecorderClient::connectTo(const QString& via) {
    if (via.trimmed().isEmpty())
        return start({QString::fromStdString((installDir() / "bin/warpsight").string()), "serve"});
    start({"sh", "-c", QString::fromStdString(remoteRecorderCommand(via.toStdString()))});
}

void RecorderClient::start(const QStringList& command) {
    m_command = command;
    m_pending.clear();
    m_hello.reset();
    launch();
    Q_EMIT helloChanged();
    Q_EMIT statusChanged();
}

void RecorderClient::launch() {
    shutDown();
    m_process = new QProcess(this);
    connect(m_process, &QProcess::readyReadStandardOutput, this, &RecorderClient::receive);
    connect(m_process, &QProcess::readyReadStandardError, this,
            [this] { m_errorTail = (m_errorTail + m_process->readAllStandardError()).right(400); });
    connect(m_process, &QProcess::finished, this, [this] {
        lose((m_greeted ? "The recorder ended unexpectedly. " : "The recorder could not start. ") +
             QString::fromUtf8(m_errorTail).simplified());
    });
    connect(m_process, &QProcess::errorOccurred, this, [this](QProcess::ProcessError error) {
        if (error == QProcess::FailedToStart)
            lose("The recorder could not start: " + m_command.front() + ": " + m_process->errorString());
    });
    m_process->start(m_command.front(), m_command.mid(1));
}

/// The recorder reaps its programs and ends once its stdin closes.
void RecorderClient::shutDown() {
    m_reader = {};
    m_errorTail.clear();
    m_greeted = false;
    m_stopDeadline.stop();
    QProcess* const process = std::exchange(m_process, nullptr);
    if (!process) return;
    process->disconnect(this);
    if (process->state() == QProcess::NotRunning) return process->deleteLater();
    connect(process, &QProcess::finished, process, &QObject::deleteLater);
    QTimer::singleShot(3000, process, &QProcess::kill);
    process->closeWriteChannel();
}

void RecorderClient::lose(const QString& cause) {
    // One that never spoke would only fail again, and one that died idle may be a dropped link: both wait for a
    // request.
    const bool restart = m_greeted && isBusy();
    const bool greeted = m_greeted;
    const std::map<JobId, Reply> pending = std::exchange(m_pending, {});
    shutDown();
    if (restart) launch();
    if (!greeted) {
        m_hello = Hello{.advice = cause.trimmed().toStdString()};
        Q_EMIT helloChanged();
    }
    for (const auto& [job, reply] : pending) reply.failed({job, cause.trimmed().toStdString()});
    Q_EMIT statusChanged();
}

void RecorderClient::record(RecordRequest request, Reply reply) {
    if (isBusy() && !m_overtake.isActive()) m_overtake.start();
    request.job = ++m_lastJob;
    m_pending[request.job] = std::move(reply);
    m_progress = "Running";
    if (m_command.isEmpty()) return lose("No recorder has been started.");
    if (!m_process) launch();
    send(request);
    // Or it would leave only once the window had painted the changed controls.
    if (m_greeted) m_process->waitForBytesWritten(0);
    Q_EMIT statusChanged();
}

void RecorderClient::stop() {
    if (!isBusy()) return;
    for (const auto& [job, reply] : m_pending) send(StopRequest{job});
    m_progress = "Stopping";
    m_stopDeadline.start();
    Q_EMIT statusChanged();
}

void RecorderClient::abandon() {
    abandonBefore(m_lastJob + 1);
}

void RecorderClient::abandonBefore(JobId job) {
    while (isBusy() && m_pending.begin()->first < job) {
        send(StopRequest{m_pending.begin()->first});
        take(m_pending.begin()->first);
    }
    Q_EMIT statusChanged();
}

void RecorderClient::send(const Message& message) {
    if (m_process) m_process->write(QByteArray::fromStdString(encodeMessage(message)));
}

std::optional<RecorderClient::Reply> RecorderClient::take(JobId job) {
    auto entry = m_pending.extract(job);
    if (entry) m_stopDeadline.stop();
    return entry ? std::optional(std::move(entry.mapped())) : std::nullopt;
}

void RecorderClient::receive() {
    const QByteArray bytes = m_process->readAllStandardOutput();
    m_reader.append({bytes.data(), static_cast<std::size_t>(bytes.size())});
    try {
        while (std::optional<Message> message = m_reader.next()) dispatch(std::move(*message));
    } catch (const Error& error) {
        lose(error.what());
    }
}

void RecorderClient::dispatch(Message message) {
    if (auto* hello = std::get_if<Hello>(&message)) {
        m_hello = std::move(*hello);
        m_greeted = true;
        Q_EMIT helloChanged();
    } else if (const auto* progress = std::get_if<Progress>(&message)) {
        if (m_pending.contains(progress->job)) m_progress = QString::fromStdString(progress->text);
    } else if (const auto* output = std::get_if<ProgramOutput>(&message)) {
        if (m_pending.contains(output->job)) Q_EMIT printed(QString::fromStdString(output->bytes), output->isError);
    } else if (auto* recorded = std::get_if<Recorded>(&message)) {
        m_overtake.stop();
        if (const std::optional<Reply> reply = take(recorded->job)) reply->recorded(std::move(*recorded));
        if (m_pending.size() > 1) m_overtake.start();
    } else if (const auto* failed = std::get_if<Failed>(&message)) {
        if (const std::optional<Reply> reply = take(failed->job)) reply->failed(*failed);
    }
    Q_EMIT statusChanged();
}

} // namespace warpsight
