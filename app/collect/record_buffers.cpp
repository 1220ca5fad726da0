#include "collect/record_buffers.h"

#include "collect/calls.h"
#include "collect/shared_log.h"

#include <algorithm>
#include <utility>

namespace warpsight::collect {
namespace {

using raw::PrintBuffer;

/// Enough for some three million warps between two drains.
constexpr std::size_t preallocatedBytes = 64 << 20;
constexpr std::size_t loanAlignment = 128;

} // namespace

RecordBuffers::RecordBuffers(CUcontext context, CUdevice device)
    : m_device(device), m_stamps(device), m_paths(device, m_staging),
      m_firstMark(device % raw::markSlices * raw::marksPerSlice) {
    m_stamps.growTo(preallocatedBytes);
    raw::CallRecord ids{};
    setStream(ids, context, m_staging.stream(), false);
    appendLasting(raw::StreamRecord{.context = ids.context, .stream = ids.stream, .isCollectors = true});

    clearMarks(raw::marksPerSlice);
    void* marks = &sharedLog()->marks[m_firstMark];
    if (cuMemHostRegister(marks, raw::marksPerSlice * sizeof(raw::EntryMark), CU_MEMHOSTREGISTER_DEVICEMAP) ==
        CUDA_SUCCESS)
        cuMemHostGetDevicePointer(&m_marks, marks, 0);
}

RecordBuffers::~RecordBuffers() {
    if (m_marks) cuMemHostUnregister(&sharedLog()->marks[m_firstMark]);
}

bool RecordBuffers::preparePrints() {
    if (m_prints || !m_staging.works()) return m_prints.has_value();
    const OwnWork work("Warpsight prepares to record printf");
    if (m_prints.emplace(m_device).growTo(sizeof(PrintBuffer)))
        clearPrints();
    else
        m_prints.reset();
    return m_prints.has_value();
}

std::optional<raw::ProbeArguments> RecordBuffers::lend(raw::LaunchRecord& launch, std::uint32_t marks, bool prints) {
    const Shape& shape = launch.shape;
    const std::size_t bytes = raw::recordBytes(launch.twin, shape.grid.count(), shape.block.count());
    if (!m_staging.works() || (prints && !preparePrints())) return std::nullopt;
    if (m_stampBytesUsed + bytes > m_stamps.size()) {
        const OwnWork work("Warpsight grows its buffer");
        if (!m_stamps.growTo(m_stampBytesUsed + bytes + preallocatedBytes) &&
            !m_stamps.growTo(m_stampBytesUsed + bytes))
            return std::nullopt;
    }
    raw::ProbeArguments arguments =
        raw::probeArguments(launch.twin, m_stamps.start() + m_stampBytesUsed, shape.grid.count(), shape.block.count());
    arguments.launch = launch.serial;
    if (prints && m_prints) arguments.prints = m_prints->start();
    m_loans.push_back({&launch, m_stampBytesUsed, bytes, prints});
    m_stampBytesUsed += (bytes + loanAlignment - 1) / loanAlignment * loanAlignment;
    if (prints) m_printers.push_back(&launch);

    if (m_marks && marks > 0 && m_marksUsed + marks <= raw::marksPerSlice) {
        launch.firstMark = m_firstMark + m_marksUsed;

        arguments.marks = m_marks + m_marksUsed * sizeof(raw::EntryMark);
        m_marksUsed += marks;
    }
    return arguments;
}

void RecordBuffers::issued(const raw::LaunchRecord& launch, std::uint64_t order) {
    const auto loan =
        std::find_if(m_loans.rbegin(), m_loans.rend(), [&](const Loan& any) { return any.launch == &launch; });
    if (loan != m_loans.rend()) loan->order = order;
}

bool RecordBuffers::copyStamps(const std::vector<Loan>& loans) {
    if (loans.empty()) return true;
    const std::size_t first = loans.front().offset;
    const std::size_t end = loans.back().offset + loans.back().bytes;
    raw::BytesRecord* record = sharedLog()->reserve(raw::BytesRecord{}, end - first, processId());
    if (!record) return false;
    const auto placeOf = [&](std::size_t offset) { return reinterpret_cast<char*>(record + 1) + (offset - first); };
    const auto copy = [&](std::size_t from, std::size_t to) {
        return m_staging.copyOut(placeOf(from), m_stamps.start() + from, to - from);
    };
    // Loans lie in order, so one copy takes many. The program waits meanwhile, so the room for long warps, which is two
    // thirds of a 1D twin's loan, is left out if it had none.
    std::size_t done = first;
    for (const Loan& loan : loans) {
        if (loan.launch->twin != raw::Twin::Warps1D) continue;
        const std::size_t warps = loan.launch->shape.warpCount();
        const std::size_t shortAt = loan.offset + warps * sizeof(raw::WarpRecord);
        if (!copy(done, loan.offset) || !copy(shortAt, loan.offset + loan.bytes)) return false;
        const auto* const shorts = reinterpret_cast<const raw::ShortRecord*>(placeOf(shortAt));
        const auto isLong = [](const raw::ShortRecord& warp) { return warp.lengthSm == raw::ShortRecord::isLong; };
        if (std::any_of(shorts, shorts + warps, isLong) && !copy(loan.offset, shortAt)) return false;
        done = loan.offset + loan.bytes;
    }
    if (!copy(done, end)) return false;
    raw::Log::commit(record);
    for (const Loan& loan : loans) loan.launch->stampsAt = sharedLog()->offsetOf(record + 1) + loan.offset - first;
    for (const Loan& loan : loans) m_paths.save(*loan.launch);
    return true;
}

void RecordBuffers::copyPrints() {
    if (m_printers.empty() || !m_prints) return;
    std::vector<std::uint64_t> counts(offsetof(PrintBuffer, records) / sizeof(std::uint64_t));
    // Few launches use few counters.
    std::uint32_t counters = 0;
    for (const raw::LaunchRecord* launch : m_printers)
        counters = std::max(counters, launch->serial % PrintBuffer::counters + 1);
    constexpr std::size_t firstCounter = offsetof(PrintBuffer, calls) / sizeof(std::uint64_t);
    if (!m_staging.copyOut(counts.data(), m_prints->start(), (firstCounter + counters) * sizeof(std::uint64_t))) return;
    // Launches that share a counter, thousands apart, give all their calls to the first.
    for (raw::LaunchRecord* launch : m_printers)
        launch->printCalls = std::exchange(counts[firstCounter + launch->serial % PrintBuffer::counters], 0);

    const std::uint64_t before =
        std::min<std::uint64_t>(sharedLog()->header.usage.prints.fetch_add(counts[0]), PrintBuffer::capacity);
    const std::size_t bytes = std::min(counts[0], PrintBuffer::capacity - before) * sizeof(raw::PrintRecord);
    raw::PrintsRecord* record = bytes ? sharedLog()->reserve(raw::PrintsRecord{}, bytes, processId()) : nullptr;
    if (record && m_staging.copyOut(record + 1, m_prints->start() + offsetof(PrintBuffer, records), bytes))
        raw::Log::commit(record);
}

void RecordBuffers::clearMarks(std::uint32_t count) {
    std::fill_n(&sharedLog()->marks[m_firstMark], count, raw::EntryMark{});
}

void RecordBuffers::clearPrints() {
    m_printers.clear();
    if (!m_prints) return;
    // A copy, not a memset: a memset may run as a kernel, and so move where the program's next blocks land.
    const std::vector<char> zeros(offsetof(PrintBuffer, records));
    m_staging.copyIn(m_prints->start(), zeros.data(), zeros.size());
}

void RecordBuffers::drain(std::uint64_t order) {
    const auto later =
        std::stable_partition(m_loans.begin(), m_loans.end(), [&](const Loan& loan) { return loan.order <= order; });
    const std::vector<Loan> ended(m_loans.begin(), later);
    m_loans.erase(m_loans.begin(), later);
    const bool copied = copyStamps(ended);
    for (const Loan& loan : ended) {
        if (!copied) keepMarks(*sharedLog(), *loan.launch, processId());
        loan.launch->firstMark = none;
    }

    if (!m_printers.empty() &&
        std::none_of(m_loans.begin(), m_loans.end(), [](const Loan& loan) { return loan.prints; })) {
        copyPrints();
        clearPrints();
    }
    if (!m_loans.empty()) return;
    clearMarks(std::exchange(m_marksUsed, 0));
    m_stampBytesUsed = 0;
    m_paths.clear();
}

void RecordBuffers::snapshot() {
    copyStamps(m_loans);
    copyPrints();
    m_printers.clear();
}

void RecordBuffers::forget() {
    // Their entry marks are all that is left of them, and the slice is about to be reused.
    for (const Loan& loan : m_loans) keepMarks(*sharedLog(), *loan.launch, processId());
    m_loans.clear();
    m_paths.clear();
    m_printers.clear();
}

} // namespace warpsight::collect
