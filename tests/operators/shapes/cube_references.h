#pragma once

#include <arris/shapes/cube_mapping.h>

namespace arris::testing {

/// Worked out apart from this library, on 256 by 256 cells. The tangent's ratio, 1.4098749, was
/// rounded up.
struct Reference {
  CubeMapping mapping;
  double area_ratio;
  double rms_area_error;
  /// At a = 0.5, b = 0.25 on +z.
  Vec3 sample;
};

inline constexpr std::array<Reference, 10> kReferences = {{
    {CubeMapping::gnomonic, 5.15536, 0.379649, {0.43643578, 0.21821789, 0.87287156}},
    {CubeMapping::quadratic, 2.07639, 0.154310, {0.37898096, 0.17054143, 0.90955431}},
    {CubeMapping::tangent, 1.40988, 0.089600, {0.37638068, 0.18074438, 0.90866333}},
    {CubeMapping::everitt, 1.42972, 0.050618, {0.36015060, 0.16762448, 0.91771106}},
    {CubeMapping::sigmoid, 1.26079, 0.044088, {0.36514967, 0.17483262, 0.91438464}},
    {CubeMapping::tuned_tangent, 1.29926, 0.039716, {0.35988420, 0.17118024, 0.91715903}},
    {CubeMapping::fifth_order, 1.27766, 0.039556, {0.36023807, 0.17284565, 0.91670765}},
    {CubeMapping::nowell, 1.32063, 0.033950, {0.34985116, 0.16925080, 0.92138935}},
    {CubeMapping::cobe, 1.02164, 0.002437, {0.35570529, 0.17102237, 0.91881722}},
    {CubeMapping::qsc, 1.05843, 0.000413, {0.36012338, 0.16531565, 0.91814045}},
}};

}  // namespace arris::testing
