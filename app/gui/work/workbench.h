// What is open, what Run would run, and how results reach the Player. It has no widgets.
#pragma once

#include "gui/core/player.h"
#include "gui/work/jobs.h"
#include "gui/work/recorder_client.h"

namespace warpsight {

enum class Severity : std::uint8_t { Note, Problem };

class Workbench : public QObject {
    Q_OBJECT
public:
    Workbench();

    Player& player() { return m_player; }
    Jobs& jobs() { return m_jobs; }
    RecorderClient& recorder() { return m_recorder; }

    /// A `.warp` file, a lesson's name or a `.cu` file. Nothing is compiled or run.
    void open(const QString& input);
    void save(const QString& path);
    /// Lets `work` write the file in the background, and says when it has. An empty path is a cancelled dialog.
    void write(const QString& verb, const QString& path, const std::function<void(const JobControl&)>& work);

    /// Makes a trace in the background (by reading or predicting, say), indexes it and shows it. The newest wins.
    void load(const QString& label, std::function<Trace(const std::stop_token&)> make, Player::Arrival arrival);

    /// The lesson or the files that Run runs. Change its edits or arguments in place; they last until another opens.
    RecordRequest& program() { return m_program; }
    void setProgram(RecordRequest program);
    bool hasProgram() const { return !m_program.lesson.empty() || !m_program.files.empty(); }

    /// Whether the user has run this program; until then nothing but Run may start it.
    bool hasRun() const { return m_hasRun; }

    /// Why Run cannot work now; empty if it can, or if the recorder has yet to say.
    QString obstacle() const;

    /// Runs the program and shows the result. `adjust` changes this one request, as for a hundred runs.
    void run(const std::function<void(RecordRequest&)>& adjust = {});
    /// For a listener of aboutToRun() that finds the program cannot be run.
    void refuseRun(const QString& why) { m_refusal = why; }
    void stop();

    /// As run(), but hands over the `.warp` bytes and shows nothing.
    using Bytes = std::shared_ptr<const std::string>;
    void record(const std::function<void(RecordRequest&)>& adjust, const std::function<void(const Bytes&)>& take);

    /// The last trace that was opened or recorded; predictions made since start from it.
    const TraceIndexPtr& baseline() const { return m_baseline; }
    void showBaseline();

    /// What is under way, if anything.
    std::optional<Jobs::Status> status() const;

Q_SIGNALS:
    void opened(const QString& input);      ///< A lesson or a trace, which is now on show.
    void sourceUsed(const QString& path);   ///< A `.cu` file has been read or saved.
    void sourceWanted(const QString& path); ///< A `.cu` file is to be shown for editing.
    void programChanged();
    void aboutToRun(); ///< The moment to put unsaved text into program().
    void compiled(const std::vector<warpsight::Diagnostic>& diagnostics);
    void statusChanged();
    void notice(const QString& text, warpsight::Severity severity);

private:
    void loadThen(const QString& label, std::function<Trace(const std::stop_token&)> make,
                  std::function<void(TraceIndexPtr)> show);

    Player m_player;
    RecorderClient m_recorder;
    RecordRequest m_program;
    TraceIndexPtr m_baseline;
    bool m_hasRun = false;
    QString m_refusal;
    bool m_showsProgram = false; ///< The trace on show came from the present program.
    Jobs m_jobs;                 ///< Last, so that it waits for its work before the rest goes.
};

} // namespace warpsight
