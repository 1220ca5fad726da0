// Reading and writing `.warp` files; docs/format.md describes the bytes.
#pragma once

#include "trace/trace.h"

#include <filesystem>
#include <string_view>

namespace warpsight {

std::string encodeTrace(const Trace& trace);

/// Throws Error unless the bytes are whole and every index, SM id and size in the trace is consistent.
Trace decodeTrace(std::string_view bytes);

/// Replaces `path` only once the new file is whole.
void saveTrace(const Trace& trace, const std::filesystem::path& path);

Trace loadTrace(const std::filesystem::path& path);

/// Whether the file begins as a trace does, of any version.
bool isTraceFile(const std::filesystem::path& path);

} // namespace warpsight
