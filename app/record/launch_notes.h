// The sentences that say why a launch lacks records, or how recording changed it.
#pragma once

#include "instrument/manifest.h"
#include "raw/log.h"

namespace warpsight {

/// For a launch that a wrapper saw; empty if there is nothing to say.
std::string noteOn(const raw::LaunchRecord& record, const KernelNotes* kernel);

/// For one that only CUPTI saw.
std::string noteOn(const raw::KernelRecord& record, bool isInstrumented);

/// Adds to the trace's losses, once for each kernel, that what it launches itself is missing.
void noteDeviceLaunches(Trace& trace, const Launch& launch);

/// After the sentences that the launch already has.
void addNote(Launch& launch, std::string_view sentence);

/// The line with the chevrons, in the statement that starts on `line`.
SourceLine chevronLine(const std::vector<std::string_view>& sourceLines, SourceLine line);

} // namespace warpsight
