// Records many sandbox cases in one process: record-cases CASES.txt FOLDER. Line N, a case's arguments, becomes N.warp.
#include "record/recorder.h"
#include "trace/files.h"
#include "trace/warp_file.h"
#include "trace/words.h"

#include <sstream>

int main(int argc, char** argv) {
    using namespace warpsight;
    if (argc != 3) return 2;
    try {
        const std::filesystem::path folder = argv[2];
        std::filesystem::create_directories(folder);
        Recorder recorder;
        std::istringstream cases(readFile(argv[1]));
        int number = 0;
        for (std::string line; std::getline(cases, line);) {
            const RecordRequest request{.lesson = "sandbox", .arguments = splitWords(line), .warm = true};
            saveTrace(recorder.record(request).trace, folder / (std::to_string(++number) + ".warp"));
        }
        return 0;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "%s\n", error.what());
        return 1;
    }
}
