// Remakes tests/fixtures/raw on a GPU: record-raw FOLDER. Needed after any change to the records in raw/log.h.
#include "protocol/requests.h"
#include "record/recorder.h"
#include "support/paths.h"
#include "support/raw_fixture.h"
#include "trace/files.h"

int main(int argc, char** argv) {
    using namespace warpsight;
    if (argc != 2) return 2;
    try {
        Recorder recorder;
        for (const std::string name : {"mixed", "fault", "hang"}) {
            const auto source = testing::sourceDir() / "tests/gpu/programs" / (name + ".cu");
            const auto keep = [&](std::string_view log, const Manifest& manifest) {
                testing::saveRawFixture({std::string(log), manifest}, std::filesystem::path(argv[1]) / (name + ".zst"));
            };
            recorder.record({.files = programFiles({{source, readFile(source)}}, ""),
                             .arguments = {"address"},
                             .timeoutSeconds = 2},
                            {.onLog = keep});
        }
        return 0;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "%s\n", error.what());
        return 1;
    }
}
