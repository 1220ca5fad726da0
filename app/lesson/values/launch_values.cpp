// The GPU, and a launch as a whole.
#include "analysis/occupancy.h"
#include "lesson/values/query.h"

#include <cmath>

namespace warpsight {
namespace {

Occupancy occupancyIn(const Query& q) {
    return occupancyOf(q.device(), q.kernel(), q.launch().shape);
}

double blocksInWave(const Query& q) {
    return static_cast<double>(occupancyIn(q).blocksPerWave);
}

const Call& launchCall(const Query& q) {
    return q.trace().calls[positionAmong(q.launch().call, q.trace().calls.size(), "call")];
}

Nanos launchOverlap(const Query& q) {
    const auto spanOfLaunch = [&](const Value& number) {
        return spanOf(Query{q.index, {}, number.number}.timedLaunch());
    };
    const Span a = spanOfLaunch(q.arguments[0]);
    const Span b = spanOfLaunch(q.arguments[1]);
    return std::max<Nanos>(0, a.lengthNs() + b.lengthNs() - a.united(b).lengthNs());
}

} // namespace

std::vector<NamedValue> launchValues() {
    using enum Value::Kind;
    using Q = const Query&;
    return {
        namedValue("gpu", Text, [](Q q) { return q.device().name; }),
        namedValue("predicted", Truth, [](Q q) { return q.trace().origin == Trace::Origin::Predicted; }),
        namedValue("sms", Number, [](Q q) { return q.device().smIds.size(); }),
        namedValue("warp_slots", Number, [](Q q) { return q.device().warpsPerSm; }),
        namedValue("block_slots", Number, [](Q q) { return q.device().blocksPerSm; }),
        namedValue("registers_per_sm", Number, [](Q q) { return q.device().registersPerSm; }),
        namedValue("shared_per_sm", Bytes, [](Q q) { return q.device().sharedBytesPerSm; }),
        namedValue("max_threads", Number, [](Q q) { return q.device().threadsPerBlock; }),
        namedValue("max_shared", Bytes, [](Q q) { return q.device().sharedBytesPerBlock; }),

        namedValue("launches", Number, [](Q q) { return q.trace().launches.size(); }),
        namedValue("kernel", Text, [](Q q) { return q.kernel().name; }),
        namedValue("ran", Truth, [](Q q) { return q.launch().hasTimes(); }),
        namedValue("blocks", Number, [](Q q) { return q.launch().shape.grid.count(); }),
        namedValue("threads", Number, [](Q q) { return q.launch().shape.block.count(); }),
        namedValue("all_threads", Number, [](Q q) { return q.launch().shape.threadCount(); }),
        namedValue("warps", Number, [](Q q) { return q.launch().shape.warpsPerBlock(); }),
        namedValue("last_warp_lanes", Number,
                   [](Q q) { return q.launch().shape.lanesIn(q.launch().shape.warpsPerBlock() - 1); }),
        namedValue("cluster", Number, [](Q q) { return q.launch().shape.cluster.count(); }),
        namedValue("registers", Number, [](Q q) { return q.kernel().registers; }),
        namedValue("shared", Bytes, [](Q q) { return q.launch().shape.sharedBytes + q.kernel().staticSharedBytes; }),
        namedValue("in_ptx(\"text\")", Truth, [](Q q) { return q.kernel().ptx.find(q.text()) != std::string::npos; }),

        namedValue("blocks_per_sm", Number, [](Q q) { return occupancyIn(q).blocksPerSm; }),
        namedValue("limiter", Text, [](Q q) { return toString(occupancyIn(q).limiter); }),
        namedValue("occupancy", Share,
                   [](Q q) {
                       return 1.0 * occupancyIn(q).blocksPerSm * q.launch().shape.warpsPerBlock() /
                              q.device().warpsPerSm;
                   }),
        namedValue("wave", Number, [](Q q) { return blocksInWave(q); }),
        namedValue("waves", Number, [](Q q) { return std::ceil(q.launch().shape.grid.count() / blocksInWave(q)); }),

        namedValue("issued", Time, [](Q q) { return launchCall(q).startNs; }),
        namedValue("returned", Time, [](Q q) { return launchCall(q).endNs; }),
        namedValue("load_time", Time, [](Q q) { return q.launch().loadNs; }),
        namedValue("start", Time, [](Q q) { return q.timedLaunch().startNs; }),
        namedValue("end", Time, [](Q q) { return q.timedLaunch().endNs; }),
        namedValue("time", Time, [](Q q) { return spanOf(q.timedLaunch()).lengthNs(); }),
        namedValue("overlap(launch, other)", Time, [](Q q) { return launchOverlap(q); }),
        namedValue("prints", Number, [](Q q) { return q.launch().printCalls; }),
        namedValue("prints_delivered", Number, [](Q q) { return q.launch().printsDelivered; }),
    };
}

} // namespace warpsight
