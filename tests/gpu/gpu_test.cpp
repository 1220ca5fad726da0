#include "gpu/gpu_test.h"

#include "protocol/requests.h"
#include "support/paths.h"
#include "trace/files.h"
#include "trace/warp_file.h"
#include "trace/words.h"

#include <fmt/core.h>

namespace warpsight::testing {

void GpuTest::SetUp() {
    const Hello hello = m_recorder.hello();
    if (!hello.device || !hello.canCompile) GTEST_SKIP() << hello.advice;
    m_device = hello.device.value_or(Device{});
}

RecordRequest GpuTest::requestFor(const TestProgram& program) {
    std::vector<ProgramFile> sources;
    for (const std::string& name : program.sources) {
        const auto path = sourceDir() / "tests/gpu/programs" / name;
        sources.push_back({path, readFile(path)});
    }
    return {.files = programFiles(sources, program.flags),
            .arguments = program.arguments,
            .nvccFlags = program.flags,
            .input = program.input};
}

Trace GpuTest::record(const RecordRequest& request) {
    m_printed.clear();
    const Surroundings surroundings{.onOutput = [&](std::string_view bytes, bool isError) {
        if (!isError && m_printed.size() < 1 << 20) m_printed += bytes;
    }};
    return decodeTrace(encodeTrace(m_recorder.record(request, surroundings).trace));
}

Captured GpuTest::runPlainly(const TestProgram& program) {
    const TemporaryDir folder;
    Command nvcc{.words = splitWords(program.flags), .directory = sourceDir() / "tests/gpu/programs"};
    nvcc.words.insert(nvcc.words.begin(), {findToolkit().nvcc, "-arch=native", "-o", folder.path() / "plain"});
    nvcc.words.insert(nvcc.words.end(), program.sources.begin(), program.sources.end());
    if (const Captured built = capture(nvcc); !built.status.succeeded()) throw Error(built.output);

    const Descriptor input = Descriptor::inMemory(program.input);
    const Descriptor output = Descriptor::inMemory();
    Command run{.words = program.arguments, .input = input.number(), .output = output.number()};
    run.words.insert(run.words.begin(), folder.path() / "plain");
    return {Process(run).wait(), output.read(0, output.size())};
}

void expectWhole(const Launch& launch) {
    ASSERT_EQ(launch.status, Launch::Status::Finished);
    ASSERT_EQ(launch.warps.size(), launch.shape.warpCount()) << launch.note;
    for (std::size_t i = 0; i < launch.warps.size(); ++i) {
        const Stamp& warp = launch.warps[i];
        const Stamp& first = launch.warps[i - i % launch.shape.warpsPerBlock()];
        if (warp.state != Stamp::Complete || warp.sm != first.sm)
            FAIL() << fmt::format("warp {} has state {} on SM {}. {}", i, +warp.state, +warp.sm, launch.note);
    }
}

} // namespace warpsight::testing
