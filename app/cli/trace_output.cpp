#include "cli/trace_output.h"

#include "cli/export_formats.h"
#include "trace/error.h"
#include "trace/warp_file.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <unistd.h>

namespace warpsight {
namespace fs = std::filesystem;

void checkTraceOutput(const fs::path& output, const std::vector<fs::path>& inputs) {
    std::error_code absent;
    for (const fs::path& input : inputs)
        if (fs::equivalent(output, input, absent))
            throw UsageError(fmt::format("{} is one of the inputs; write the trace somewhere else.", output.string()));
    const std::string format = formatOf(output);
    if (std::ranges::count(dataFormats, format) + std::ranges::count(pictureFormats, format) > 0)
        throw UsageError(
            fmt::format("This writes a .warp trace. `warpsight export` makes a {} file from that.", format));
    if (format != ".warp" && fs::is_regular_file(output, absent) && !fs::is_empty(output, absent) &&
        !isTraceFile(output))
        throw UsageError(fmt::format("{} is not a trace, and would be lost; name a .warp file.", output.string()));
    if (access(fs::absolute(output).parent_path().c_str(), W_OK) != 0)
        throw Error(fmt::format("Cannot write {}: {}.", output.string(), std::strerror(errno)));
}

} // namespace warpsight
