// Calls that CUDA refused. Few first programs check, so the copy or the allocation silently does not happen.
#include "analysis/findings/checks.h"

#include <fmt/core.h>

namespace warpsight {
namespace {

/// Not the error of a launch or a fault, which have findings of their own, nor an answer to a question.
bool isOwnFailure(const TraceIndex& index, Index id) {
    const Call& call = index.trace().calls[id];
    // Libraries try calls that they expect to fail, and the runtime has gone by the time that some destructors run.
    if (call.error.empty() || !call.where.known() || call.error == "cudaErrorCudartUnloading") return false;
    const Run& run = index.trace().runs[call.run];
    if (call.error == run.deviceFault || (run.faultCall != none && id >= run.faultCall)) return false;
    return call.kind != Call::Kind::Query && !call.name.ends_with("LastError") && !index.issuedBy(id);
}

const char* likelyCure(const Call& call) {
    const auto isCall = [&](std::string_view start) { return call.name.starts_with(start); };
    if (call.error == "cudaErrorMemoryAllocation") return "Ask for less memory, or free some first.";
    if (call.error == "cudaErrorNotReady") return "Call cudaEventSynchronize on the later event first.";
    if (call.error == "cudaErrorInvalidDevice") return "Devices are numbered from 0 to cudaGetDeviceCount less one.";
    if (call.error == "cudaErrorInvalidSymbol") return "Pass the device variable itself, not its name or its address.";
    if (call.error == "cudaErrorInvalidResourceHandle")
        return "Check that its stream or event was created and not yet destroyed, and that a timed event was recorded.";
    if (isCall("cudaMemcpy"))
        return "Check that the destination comes first, that the direction matches the two pointers, and that the size "
               "fits both arrays.";
    if (isCall("cudaMemset")) return "Check that the pointer came from cudaMalloc, and that the size fits its array.";
    if (isCall("cudaFree"))
        return "Free each pointer once: with cudaFree if it came from cudaMalloc, with cudaFreeHost if it is pinned.";
    if (isCall("cudaDeviceSetLimit")) return "Set a limit before the first launch that uses it.";
    return "Check its arguments.";
}

} // namespace

void checkCalls(const TraceIndex& index, FindingList& list) {
    for (Index id = 0; id < index.trace().calls.size(); ++id) {
        if (!isOwnFailure(index, id)) continue;
        const Call& call = index.trace().calls[id];
        Finding* finding = list.add({"failed-call", Finding::Severity::Failure, call.where, call.name});
        if (!finding) continue;
        finding->title = "A CUDA call failed";
        finding->message = fmt::format("{} returned {}.", callPhrase(call), call.error);
        finding->advice =
            fmt::format("{} Unless the program tests what a call returns, its failure is silent.", likelyCure(call));
        finding->span = spanOf(call);
        finding->evidence = callSubject(index, id);
    }
}

} // namespace warpsight
