// What the window and `warpsight serve` say to each other on the recorder's stdin and stdout.
//
// The recorder speaks first, with Hello. Every RecordRequest then ends in one Recorded or one Failed with its job
// number. A request that is still queued when a newer one arrives fails as `superseded`; one that is running goes on
// unless it is stopped. The recorder ends when its stdin closes.
#pragma once

#include "trace/trace.h"

#include <string_view>
#include <variant>

namespace warpsight {

inline constexpr std::uint32_t protocolVersion = 1;

using JobId = std::uint64_t;

struct Hello {
    std::optional<Device> device; ///< The GPU that runs would use, if lessons can run live.
    bool canCompile = false;      ///< nvcc is there, so users' programs can run too.
    std::string advice;           ///< What live runs or compiling still need, in a sentence or two.
};

/// A file sent with a request, so that the recorder needs no shared disk and unsaved text can run.
struct ProgramFile {
    std::string path; ///< Absolute, on the sender's machine.
    std::string bytes;
    bool compiled = true; ///< False for a header.
};

/// As the whole of RecordRequest::nvccFlags, these choose between a lesson's two builds, whatever its variant says.
inline constexpr std::string_view asWrittenFlag = "-G";
inline constexpr std::string_view optimisedFlag = "-O3";

struct RecordRequest {
    JobId job = 0;
    // One of these three says what to run.
    std::string lesson;               ///< "waves" or "waves/tail", of the lessons that come with Warpsight.
    std::vector<ProgramFile> files;   ///< From programFiles().
    std::vector<std::string> command; ///< A built program or script: timelines only.

    std::vector<std::string> arguments; ///< For a lesson, they replace the variant's unless empty.
    std::vector<std::string> edits;     ///< Launch edits. Of several that match a launch, the last wins.
    std::string nvccFlags;
    std::string input;      ///< The program's stdin.
    std::uint32_t runs = 0; ///< 0 is once, or as often as the lesson says.
    double timeoutSeconds = 30;
    std::optional<Detail> detail; ///< Unset: threads for small launches, warps for large ones.
    std::string blocks;           ///< For Detail::Lines: "0,5-7", "all", or empty for the first and the last.
    bool warm = false;            ///< Use a standby process if one is ready, and keep one ready for the next request.
    bool wholeOutput = false;     ///< Send all that the program prints as it runs, not only the start.
};

/// Ends the job early. If its program was running, Recorded still follows, with what there is.
struct StopRequest {
    JobId job = 0;
};

struct Progress {
    JobId job = 0;
    std::string text; ///< "Compiling", "Run 3 of 100".
};

/// What the program has printed since the last of these, while it is still running.
struct ProgramOutput {
    JobId job = 0;
    std::string bytes;
    bool isError = false;
};

struct Diagnostic {
    std::string path; ///< As in ProgramFile.
    std::uint32_t line = 0;
    std::string message;
    bool isError = true;
};

struct Recorded {
    JobId job = 0;
    std::string warpBytes; ///< For decodeTrace().
    std::vector<Diagnostic> warnings;
};

struct Failed {
    JobId job = 0;
    std::string message;
    std::vector<Diagnostic> diagnostics; ///< The compiler's, if the build failed.
    bool superseded = false;
    bool isUsage = false;
};

using Message = std::variant<Hello, RecordRequest, StopRequest, Progress, ProgramOutput, Recorded, Failed>;

std::string encodeMessage(const Message& message);

/// Cuts a stream of bytes into messages.
class MessageReader {
public:
    void append(std::string_view bytes);

    /// The next whole message, if one has arrived. Throws Error on damage or on another protocol version.
    std::optional<Message> next();

private:
    std::string m_bytes;
};

} // namespace warpsight
