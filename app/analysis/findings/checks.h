// The checks behind findFindings(). A new family is a function here, a file beside this, and a call in findings.cpp.
#pragma once

#include "analysis/findings/findings.h"
#include "analysis/labels.h"
#include "analysis/waits/wording.h"

namespace warpsight {

/// Merges the cases that share an id, a source line and a topic, keeping the words and evidence of the costliest.
class FindingList {
public:
    struct Case {
        std::string_view id;
        Finding::Severity severity;
        SourceLine where;
        std::string_view topic; ///< Usually the kernel's name. It must outlive the list.
        double costNs = 0;
    };

    /// The finding to put this case's words and evidence into; null if a costlier case has already done so.
    Finding* add(const Case& found);

    std::vector<Finding> ranked() &&;

private:
    struct Entry {
        Finding finding;
        double worstCostNs = 0;
    };
    std::map<std::tuple<std::string_view, SourceLine, std::string_view>, Entry> m_entries;
};

/// Makes the launch the finding's evidence.
void pointAtLaunch(Finding& finding, const TraceIndex& index, Index launch);

/// "cudaMemcpy on line 12".
std::string callPhrase(const Call& call);
Subject callSubject(const TraceIndex& index, Index call);

void checkFailures(const TraceIndex& index, FindingList& list);
void checkCalls(const TraceIndex& index, FindingList& list);
void checkLosses(const TraceIndex& index, FindingList& list);
void checkLines(const TraceIndex& index, FindingList& list);
void checkShapes(const TraceIndex& index, FindingList& list);
void checkWaits(const TraceIndex& index, const Waits& waits, FindingList& list);

} // namespace warpsight
