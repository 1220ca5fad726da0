#include "record/remote.h"

#include "lesson/lesson.h"
#include "protocol/requests.h"
#include "trace/warp_file.h"
#include "trace/words.h"

#include <fmt/core.h>

#include <poll.h>
#include <utility>

namespace warpsight {
namespace {

/// The request must hold all of the program's stdin. A terminal, or a pipe that stays silent, gives none.
std::string readInput(int descriptor) {
    std::string input;
    std::string buffer(1 << 16, '\0');
    pollfd ready{descriptor, POLLIN, 0};
    if (descriptor < 0 || isatty(descriptor) || poll(&ready, 1, 200) <= 0) return input;
    for (ssize_t bytes = 0; (bytes = read(descriptor, buffer.data(), buffer.size())) > 0;)
        input.append(buffer, 0, bytes);
    return input;
}

[[noreturn]] void rethrow(const Failed& failed) {
    if (failed.isUsage) throw UsageError(failed.message);
    throw CompileError(failed.message, failed.diagnostics);
}

} // namespace

Recording recordVia(const std::string& via, RecordRequest request, const Surroundings& surroundings,
                    const std::stop_token& stop) {
    request.input += readInput(surroundings.inputDescriptor);
    request.wholeOutput = true;
    // The other machine has only the bundled lessons.
    std::optional<LessonChoice> ownLesson = request.lesson.empty() ? std::nullopt : findLesson(request.lesson);
    if (ownLesson && ownLesson->lesson.bundled) ownLesson.reset();
    if (ownLesson) {
        applyVariant(*ownLesson, request);
        askForSource(*ownLesson, request);
    }
    completeFiles(request);

    auto [theirInput, requests] = Descriptor::pipe();
    auto [replies, theirOutput] = Descriptor::pipe();
    const Descriptor complaints = Descriptor::inMemory();
    // The terminal's Ctrl-C must reach the recorder as a request, not end the connection.
    const Process connection({.words = {"/bin/sh", "-c", "trap '' INT; exec " + remoteRecorderCommand(via)},
                              .input = theirInput.number(),
                              .output = theirOutput.number(),
                              .errors = complaints.number(),
                              .keepsTerminal = true});
    theirInput = Descriptor();
    theirOutput = Descriptor();

    MessageReader reader;
    std::string buffer(1 << 16, '\0');
    bool connected = false;
    bool stopSent = false;
    for (pollfd ready{replies.number(), POLLIN, 0};;) {
        if (stop.stop_requested() && !connected) throw Error("Stopped.");
        if (stop.stop_requested() && !std::exchange(stopSent, true))
            writeAll(requests.number(), encodeMessage(StopRequest{request.job}));
        if (poll(&ready, 1, 50) <= 0) continue;
        const ssize_t bytes = read(replies.number(), buffer.data(), buffer.size());
        if (bytes <= 0) break;
        reader.append(std::string_view(buffer).substr(0, bytes));
        while (const auto message = reader.next()) {
            if (std::holds_alternative<Hello>(*message) && !std::exchange(connected, true))
                writeAll(requests.number(), encodeMessage(request));
            if (const auto* progress = std::get_if<Progress>(&*message)) surroundings.onProgress(progress->text);
            if (const auto* output = std::get_if<ProgramOutput>(&*message))
                surroundings.onOutput(output->bytes, output->isError);
            if (const auto* failed = std::get_if<Failed>(&*message)) rethrow(*failed);
            if (const auto* recorded = std::get_if<Recorded>(&*message)) {
                Recording recording{decodeTrace(recorded->warpBytes), recorded->warnings};
                if (ownLesson) recording.trace.title = recording.trace.lesson = ownLesson->name();
                return recording;
            }
        }
    }
    std::string words = plainText(complaints.read(0, 1000));
    words.erase(words.find_last_not_of('\n') + 1);
    throw Error(fmt::format("{}{}{}",
                            connected
                                ? fmt::format("The connection through '{}' dropped before the trace arrived.", via)
                                : fmt::format("'{}' did not start a recorder. Warpsight must be on that machine's "
                                              "PATH, or end the command with its full path.",
                                              via),
                            words.empty() ? "" : "\n", words));
}

} // namespace warpsight
