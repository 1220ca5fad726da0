// Makes a RecordRequest that any recorder can serve, with no disk or working directory in common with its sender.
#pragma once

#include "protocol/messages.h"

namespace warpsight {

struct LessonChoice;

/// Fills in what the lesson's variant says and the request does not.
void applyVariant(const LessonChoice& choice, RecordRequest& request);

/// Whether the request wants the lesson built with -G: as its flags choose, or else as the variant says.
bool wantsAsWritten(const LessonChoice& choice, const RecordRequest& request);

/// Names the lesson's source file in place of the lesson, for a recorder that has no build of it.
void askForSource(const LessonChoice& choice, RecordRequest& request);

/// Adds the headers that the request's files reach, and makes the paths in its flags absolute.
void completeFiles(RecordRequest& request);

/// The given sources, whose bytes are taken as they are, and the headers that they reach by `#include "..."`.
std::vector<ProgramFile> programFiles(std::vector<ProgramFile> sources, const std::string& nvccFlags);

/// nvcc's flags as words, with the folders and files that they name made absolute, and each `-I` joined to its folder.
std::vector<std::string> absoluteFlags(const std::string& nvccFlags);

/// The shell command that starts a recorder through `via`, as "ssh gpubox".
std::string remoteRecorderCommand(const std::string& via);

} // namespace warpsight
