#include "trace/files.h"

#include "trace/error.h"

#include <fmt/format.h>

#include <cerrno>
#include <chrono>
#include <cstring>
#include <fstream>

namespace warpsight {
namespace fs = std::filesystem;
namespace {

/// std::random_device would tie the portable recorder to glibc 2.36. Addresses differ between processes and threads.
std::string uniqueSuffix() {
    const auto now = std::chrono::system_clock::now().time_since_epoch().count();
    return fmt::format("{:016x}", std::hash<std::string>()(fmt::format("{} {}", now, fmt::ptr(&now))));
}

fs::path& programPath() {
    static fs::path path = "/proc/self/exe";
    return path;
}

} // namespace

std::string readFile(const fs::path& path) {
    std::error_code error;
    const auto size = fs::file_size(path, error);
    if (error) throw Error(fmt::format("Cannot read {}: {}.", path.string(), error.message()));
    std::string bytes(size, '\0');
    std::ifstream in(path, std::ios::binary);
    if (!in.read(bytes.data(), static_cast<std::streamsize>(size)))
        throw Error(fmt::format("Cannot read {}: {}.", path.string(), std::strerror(errno)));
    return bytes;
}

void writeFile(const fs::path& path, const std::function<void(std::ostream&)>& write) {
    std::error_code error;
    // Renaming over a link would replace the link and leave the file that it names as it was.
    const fs::path target = fs::is_symlink(path, error) ? fs::weakly_canonical(path) : path;
    const fs::file_status old = fs::status(target, error);
    const auto refuse = [&](const std::string& cause) {
        return Error(fmt::format("Cannot write {}: {}.", path.string(), cause));
    };
    if (fs::exists(old) && !fs::is_regular_file(old)) throw refuse("it is not an ordinary file");
    if (fs::exists(old) && (old.permissions() & fs::perms::owner_write) == fs::perms::none)
        throw refuse("it is read-only");

    const fs::path partial = target.parent_path() / fmt::format(".warpsight-{}.part", uniqueSuffix());
    try {
        std::ofstream out(partial, std::ios::binary);
        if (out) write(out);
        if (out) out.close();
        if (!out) throw refuse(std::strerror(errno));
        if (fs::exists(old)) fs::permissions(partial, old.permissions(), error);
        fs::rename(partial, target, error);
        if (error) throw refuse(error.message());
    } catch (...) {
        fs::remove(partial, error);
        throw;
    }
}

void writeFile(const fs::path& path, std::string_view bytes) {
    writeFile(path, [&](std::ostream& out) { out.write(bytes.data(), static_cast<std::streamsize>(bytes.size())); });
}

void setProgramPath(const fs::path& path) {
    programPath() = path;
}

fs::path installDir() {
    static const fs::path folder = fs::canonical(programPath()).parent_path().parent_path();
    return folder;
}

fs::path resourceDir() {
    return installDir() / "share/warpsight";
}

TemporaryDir::TemporaryDir(const fs::path& parent) : m_path(parent / ("warpsight-" + uniqueSuffix())) {
    std::error_code error;
    if (!fs::create_directories(m_path, error))
        throw Error(fmt::format("Cannot create a folder in {}: {}.", parent.string(), error.message()));
    fs::permissions(m_path, fs::perms::owner_all);
}

TemporaryDir::~TemporaryDir() {
    std::error_code ignored;
    fs::remove_all(m_path, ignored);
}

} // namespace warpsight
