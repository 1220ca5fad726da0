#include "analysis/tweak/shape_fields.h"

#include "analysis/occupancy.h"

#include <algorithm>
#include <limits>
#include <set>

namespace warpsight {
namespace {

constexpr std::uint64_t largestFieldValue = std::numeric_limits<std::int32_t>::max();

/// Of a Shape or a const one. Not for ShapeField::Shared.
auto& extentOf(auto& shape, ShapeField field) {
    constexpr std::array axes{&Dim3::x, &Dim3::y, &Dim3::z};
    auto& extent = field < ShapeField::BlockX ? shape.grid : shape.block;
    return extent.*axes[static_cast<int>(field) % 3];
}

ShapeField partnerOf(ShapeField field) {
    return static_cast<ShapeField>((static_cast<int>(field) + 3) % 6);
}

/// 1, 2, 3, 4, 5, 6, 8, 10, 12, 16, 20, 24, 32 and so on, up to `most`.
std::vector<std::uint32_t> roundNumbers(std::uint32_t most) {
    std::vector<std::uint32_t> numbers{1, 2, 3};
    for (std::uint64_t unit = 1; 4 * unit <= most; unit *= 2)
        for (const std::uint64_t number : {4 * unit, 5 * unit, 6 * unit})
            if (number <= most) numbers.push_back(number);
    return numbers;
}

} // namespace

std::uint64_t valueOf(const Shape& shape, ShapeField field) {
    return field == ShapeField::Shared ? shape.sharedBytes : extentOf(shape, field);
}

Shape withValue(Shape shape, ShapeField field, std::uint32_t value) {
    if (field == ShapeField::Shared)
        shape.sharedBytes = value;
    else
        extentOf(shape, field) = value;
    return shape;
}

Shape withValueKeeping(const Shape& total, Shape shape, ShapeField field, std::uint32_t value) {
    shape = withValue(shape, field, value);
    if (field == ShapeField::Shared || value == 0) return shape;
    const std::uint64_t threads = valueOf(total, field) * valueOf(total, partnerOf(field));
    return withValue(shape, partnerOf(field), std::min((threads + value - 1) / value, largestFieldValue));
}

std::vector<std::uint32_t> stopsFor(ShapeField field, const Device& device, const Kernel& kernel,
                                    const Shape& original) {
    const std::uint64_t own = std::min(valueOf(original, field), largestFieldValue);
    std::set<std::uint32_t> stops{static_cast<std::uint32_t>(own)};
    const auto addRound = [&](std::uint64_t most) {
        for (const std::uint32_t number : roundNumbers(std::min(most, largestFieldValue))) stops.insert(number);
    };
    const auto addEvery = [&](std::uint32_t step, std::uint32_t most) {
        for (std::uint32_t value = step; value <= std::min(most, 1U << 20); value += step) stops.insert(value);
    };
    const auto sms = static_cast<std::uint32_t>(device.smIds.size());
    switch (field) {
    case ShapeField::GridX: {
        addRound(std::max<std::uint64_t>(4 * own, 2 * sms * device.blocksPerSm));
        const std::uint32_t wave = sms * std::max(1U, occupancyOf(device, kernel, original).blocksPerSm);
        stops.insert({sms, wave, wave + 1, 2 * wave, 2 * wave + 1, 3 * wave, 4 * wave});
        break;
    }
    case ShapeField::BlockX:
        addRound(lanesPerWarp);
        addEvery(lanesPerWarp, device.threadsPerBlock + lanesPerWarp);
        break;
    case ShapeField::Shared:
        stops.insert({0, 256, 512, 1024, 2048, std::max(device.sharedBytesPerBlock, device.sharedBytesPerBlockOptIn)});
        addEvery(4096, device.sharedBytesPerBlockOptIn);
        break;
    default: addRound(std::max<std::uint64_t>(64, field < ShapeField::BlockX ? 4 * own : 0));
    }
    return {stops.begin(), stops.end()};
}

} // namespace warpsight
