// The memory that the recorder shares with the recorded processes. It is written as things happen, so whatever
// precedes a crash or a kill is kept. Times are CUPTI's, in ns.
#pragma once

#include "raw/paths.h"
#include "raw/probe.h"
#include "trace/trace.h"

#include <atomic>
#include <cstring>
#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace warpsight::raw {

/// Names the file to map.
inline constexpr const char* logVariable = "WARPSIGHT_LOG";

// The record budget. Repeats of a kernel stop early, which leaves room for the first launches of later kernels.
inline constexpr std::uint64_t maxThreadsPerLaunch = 65'536;
inline constexpr std::uint64_t threadStampBudget = 2'000'000;
inline constexpr std::uint64_t repeatStampBudget = maxStamps / 3 * 2;
inline constexpr std::uint32_t earlyLaunches = 2;
inline constexpr std::uint32_t maxMinorCalls = 100'000; ///< Calls that neither issue GPU work nor order it.
inline constexpr std::uint32_t maxCalls = 500'000;
inline constexpr std::uint32_t maxActivities = 300'000; ///< Of each: kernels, transfers, NVTX marks.

inline constexpr std::uint32_t markSlices = 8; ///< One for each device.
inline constexpr std::uint32_t marksPerSlice = 1 << 16;

/// A counter that threads and processes can wait on. Safe in a signal handler.
struct Signal {
    std::atomic<std::uint32_t> count;

    void raise() {
        ++count;
        syscall(SYS_futex, &count, FUTEX_WAKE, INT32_MAX, nullptr, nullptr, 0);
    }
    /// True if the count is no longer `seen`.
    bool waitPast(std::uint32_t seen, long milliseconds) {
        const timespec limit{milliseconds / 1000, milliseconds % 1000 * 1'000'000};
        if (count == seen) syscall(SYS_futex, &count, FUTEX_WAIT, seen, &limit, nullptr, 0);
        return count != seen;
    }
};

enum class Mode : std::uint32_t {
    Cold,
    Standby,   ///< Makes its context, then parks before the program's code until told to go.
    Reentrant, ///< A standby whose `main` is called once for each go.
    Forking,   ///< Cold, and CUPTI starts only with the driver: a fork's child cannot exit once it has.
    Injected,  ///< Not built by Warpsight: the driver loads the collector.
};

struct EditEntry {
    std::array<char, 512> kernel;
    std::uint32_t site;
    Dim3 grid;
    Dim3 block;
    std::int64_t sharedBytes; ///< Negative keeps the program's.
};

/// What the recorder asks of one run.
struct Orders {
    bool warpsOnly;     ///< Not threads, even in small launches.
    bool alwaysThreads; ///< Threads even in large launches, as far as the budget goes.
    bool lines;         ///< Paths of the warps in `blocks`, as blocksInGrid() reads them.
    std::uint32_t blockRangeCount;
    std::array<BlockRange, maxBlockRanges> blocks;
    std::uint32_t editCount;
    std::array<EditEntry, 64> edits;
    std::array<char, 1 << 16> arguments; ///< For a re-entered `main`, each ended by a zero.
    std::uint32_t argumentCount;
    std::uint32_t kernelCount; ///< In the program's own files, launched or not.
};

/// Counted over all the runs of a trace.
struct Usage {
    std::atomic<std::uint64_t> stamps, threadStamps, prints, pathRows;
    std::atomic<std::uint64_t> calls, minorCalls, kernels, transfers, markers;
    std::atomic<std::uint64_t> lostCalls, lostActivities;
    std::atomic<std::uint64_t> editsUsed; ///< A bit for each.
};

struct alignas(1 << 16) Header {
    Mode mode;
    Signal parked, go, runEnded, rescueWanted, rescued;
    std::atomic<std::uint32_t> rescuers; ///< Processes that would answer `rescueWanted`.
    std::atomic<std::int32_t> exitCode;
    std::atomic<bool> willPark;            ///< After this run, the process is fit for another.
    std::atomic<std::int64_t> clockOffset; ///< CUPTI's clock less CLOCK_REALTIME.
    std::atomic<std::uint64_t> cursor;     ///< Bytes of `records` in use.
    /// The part of stdout that came only from the wait at exit. Each is UINT64_MAX until it is known.
    std::atomic<std::uint64_t> rescuedFrom, rescuedTo;
    Orders orders;
    Usage usage;
};

enum class RecordType : std::uint32_t {
    Unfinished, ///< Its writer has not yet filled it.
    Begin,
    Call,
    Launch,
    Bytes,
    Prints,
    Kernel,
    Transfer,
    Marker,
    Stream,
    Context,
    Gpu,
    OutputMark,
    Exit,
    Fault,
    Problem,
    Paths,
    // Added by the recorder once the run is over, which makes the log all there is to know of it.
    Output,
    Symbol,
    End,
};

/// Every record starts with this, on a multiple of 16 bytes. Text or an array may follow its fixed part.
struct RecordHead {
    RecordType type;
    std::uint32_t process;
    std::uint64_t bytes; ///< With the head and the tail, without padding.
};

struct BeginRecord {
    static constexpr auto type = RecordType::Begin;
    std::int64_t timeNs;
};

/// Followed by `frames` 32-bit return addresses within the program's file, innermost first, and then the name.
struct CallRecord {
    static constexpr auto type = RecordType::Call;
    Call::Kind kind;
    bool hasStream;
    bool perThreadStream;
    std::uint32_t thread, correlation, context, stream, repeats, frames;
    std::uint64_t event;
    std::int64_t startNs, endNs; ///< The end is 0 until it returns.
    std::array<char, 56> error;
};

enum class Skip : std::uint8_t {
    No,
    NoTwin,
    Budget,
    NoMemory,
    Illegal,
    WouldNotFit,
    ThreadBudget,
    PathBudget,
    NoChosenBlock,
    Refused
};

/// A launch that a wrapper saw. Followed by the kernel's mangled name.
struct LaunchRecord {
    static constexpr auto type = RecordType::Launch;
    std::uint32_t serial, site;
    std::uint64_t callAt; ///< These offsets are into the records, and are 0 for none.
    std::uint64_t stampsAt, marksAt;
    Shape shape, unedited;
    std::uint32_t registers, staticSharedBytes, maxThreads, maxDynamicSharedBytes;
    std::uint32_t blocksPerSm, twinBlocksPerSm; ///< Both 0 where they cannot differ.
    std::uint32_t spillBytes;
    std::uint32_t firstMark; ///< Into Log::marks, or `none`.
    std::uint64_t printCalls;
    Twin twin;
    Skip skip;
    bool loaded; ///< The launch call had to load the kernel.
    bool chevrons, hasTwin, rejected;
};

/// Followed by bytes that other records point into.
struct BytesRecord {
    static constexpr auto type = RecordType::Bytes;
    std::array<std::uint64_t, 2> padding;
};

/// Followed by PrintRecords.
struct PrintsRecord {
    static constexpr auto type = RecordType::Prints;
    std::array<std::uint64_t, 2> padding;
};

/// Followed by the BlockRanges that were given room; a 32-bit count of steps for each lane of their warps; and for each
/// warp as many rows of 32 LaneSteps as its longest count.
struct PathsRecord {
    static constexpr auto type = RecordType::Paths;
    std::uint32_t serial, capacity, rangeCount, warps, blocksAsked;
};

/// CUPTI's view of a kernel. Followed by its mangled name.
struct KernelRecord {
    static constexpr auto type = RecordType::Kernel;
    std::uint32_t correlation, context, stream, registers, staticSharedBytes;
    bool inGraph;
    Shape shape;
    std::int64_t startNs, endNs; ///< 0 if not known.
};

struct TransferRecord {
    static constexpr auto type = RecordType::Transfer;
    Transfer::Kind kind;
    bool pageable;
    std::uint32_t correlation, context, stream;
    std::uint64_t bytes;
    std::int64_t startNs, endNs;
};

/// Followed by its name.
struct MarkerRecord {
    static constexpr auto type = RecordType::Marker;
    std::uint32_t id, thread;
    bool starts, ends;
    std::int64_t timeNs;
};

struct StreamRecord {
    static constexpr auto type = RecordType::Stream;
    std::uint32_t context, stream;
    std::int32_t priority;
    Stream::Kind kind;
    bool isCollectors;
};

struct ContextRecord {
    static constexpr auto type = RecordType::Context;
    std::uint32_t context, device, nullStream;
};

struct GpuRecord {
    static constexpr auto type = RecordType::Gpu;
    std::uint32_t device;
    std::uint64_t identity; ///< From gpuIdentity().
};

/// How much had been written to stdout and stderr by this time.
struct OutputMarkRecord {
    static constexpr auto type = RecordType::OutputMark;
    std::int64_t timeNs;
    std::array<std::uint64_t, 2> bytes;
    bool inCall; ///< What is new was written during a CUDA call, as the device's output is.
    bool rescued;
    bool polled; ///< Seen from outside by the recorder, which cannot tell the other two.
};

/// The program is on its way out. A negative code is a fatal signal.
struct ExitRecord {
    static constexpr auto type = RecordType::Exit;
    std::int64_t timeNs;
    std::int32_t code;
};

/// An error that the collector's own wait met. Followed by its name.
struct FaultRecord {
    static constexpr auto type = RecordType::Fault;
    std::int64_t timeNs;
};

/// Followed by a sentence for the user.
struct ProblemRecord {
    static constexpr auto type = RecordType::Problem;
    bool isFatal;
};

/// Followed by the text that was kept.
struct OutputRecord {
    static constexpr auto type = RecordType::Output;
    std::uint32_t channel; ///< 0 for stdout, 1 for stderr.
    std::uint64_t offset;  ///< Of the text, in all that was written.
    std::uint64_t written;
};

struct SymbolRecord {
    static constexpr auto type = RecordType::Symbol;
    std::uint32_t address;
    SourceLine where;
};

struct EndRecord {
    static constexpr auto type = RecordType::End;
    std::int64_t timeNs;
    Run::Ending ending;
    std::int32_t code;
};

/// Mapped whole, but only the pages that are written take memory.
struct Log {
    Header header;
    std::array<EntryMark, markSlices * marksPerSlice> marks;
    std::array<char, std::size_t{3} << 29> records;

    /// Adds a record with room for a tail; null if the log is full. It is not read until it is committed.
    template <class Record>
    Record* reserve(const Record& record, std::uint64_t tailBytes, std::uint32_t process) {
        const std::uint64_t bytes = sizeof(RecordHead) + sizeof(Record) + tailBytes;
        const std::uint64_t at = header.cursor.fetch_add((bytes + 15) / 16 * 16);
        if (at + bytes > records.size()) return nullptr;
        auto* head = new (&records[at]) RecordHead{RecordType::Unfinished, process, bytes};
        return new (head + 1) Record(record);
    }

    template <class Record>
    static void commit(Record* record) {
        std::atomic_ref((reinterpret_cast<RecordHead*>(record) - 1)->type).store(Record::type);
    }

    /// The record stays in place, so its writer may still complete it.
    template <class Record>
    Record* append(const Record& record, std::string_view tail, std::uint32_t process) {
        Record* placed = reserve(record, tail.size(), process);
        if (!placed) return nullptr;
        tail.copy(reinterpret_cast<char*>(placed + 1), tail.size());
        commit(placed);
        return placed;
    }

    std::string_view written() const { return {records.data(), std::min<std::size_t>(header.cursor, records.size())}; }
    std::uint64_t offsetOf(const void* inRecords) const { return static_cast<const char*>(inRecords) - records.data(); }
};

/// Moves a launch's entry marks into the records.
inline void keepMarks(Log& log, LaunchRecord& launch, std::uint32_t process) {
    const std::uint64_t blocks = launch.shape.grid.count();
    if (launch.firstMark >= log.marks.size() || blocks > log.marks.size() - launch.firstMark) return;
    const std::string_view marks(reinterpret_cast<const char*>(&log.marks[launch.firstMark]),
                                 blocks * sizeof(EntryMark));
    if (const BytesRecord* record = log.append(BytesRecord{}, marks, process))
        launch.marksAt = log.offsetOf(record + 1);
    launch.firstMark = none;
}

} // namespace warpsight::raw
