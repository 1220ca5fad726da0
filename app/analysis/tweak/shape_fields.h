// The seven numbers between the chevrons, as controls change them.
#pragma once

#include "trace/trace.h"

namespace warpsight {

enum class ShapeField : std::uint8_t { GridX, GridY, GridZ, BlockX, BlockY, BlockZ, Shared };
inline constexpr int shapeFieldCount = 7;

std::uint64_t valueOf(const Shape& shape, ShapeField field);
Shape withValue(Shape shape, ShapeField field, std::uint32_t value);

/// As withValue(), but grid and block make up for each other along that axis, so that they still cover the threads of
/// `total`. Like `(n + 255) / 256`, it rounds up.
Shape withValueKeeping(const Shape& total, Shape shape, ShapeField field, std::uint32_t value);

/// Where a slider rests, ascending: round numbers, the edges of a wave, the first illegal block size, and `original`'s
/// own value.
std::vector<std::uint32_t> stopsFor(ShapeField field, const Device& device, const Kernel& kernel,
                                    const Shape& original);

} // namespace warpsight
