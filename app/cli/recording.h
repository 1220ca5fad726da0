// What `record` does once its words are parsed.
#pragma once

#include "protocol/messages.h"

namespace warpsight {

struct RecordOptions {
    std::vector<std::string> inputs; ///< One lesson, or source files.
    std::string output;
    std::string via;
    RecordRequest request;
};

/// The program's output goes to stdout and stderr as it runs, and a summary to stderr.
void recordToFile(RecordOptions options);

} // namespace warpsight
