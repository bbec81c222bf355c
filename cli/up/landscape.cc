#include "cli/up/landscape.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <random>
#include <utility>

#include "absl/functional/function_ref.h"

#include "common/track/stays.h"

namespace misa::cli {
namespace {

using geo::LatLng;
using geo::LatLngGrid;

constexpr double kNorth = 62;
constexpr double kSouth = 5;
constexpr double kWest = -25;
constexpr double kEast = 27;
constexpr double kFineDegrees = 0.125;
constexpr double kCoarseDegrees = 0.5;
constexpr double kWetlandRadiusKm = 22;
constexpr int kUnvisitedWetlandCount = 500;
constexpr StayRule kStop = {
    .radius_km = 25, .duration = absl::Hours(48), .longest_foray = absl::Hours(12)};

enum Cover { kWetland = 1, kForest, kFarmland, kSavanna, kDesert };
constexpr std::string_view kCoverLegend =
    "code,label\n1,Wetland\n2,Forest\n3,Farmland\n4,Savanna\n5,Desert\n";

LatLng MiddleOf(const LatLngGrid& grid, int row, int column) {
  return {kNorth - (row + 0.5) * grid.cell_degrees, kWest + (column + 0.5) * grid.cell_degrees};
}

// The row and the column, which may lie outside the grid.
std::pair<int, int> CellOf(const LatLngGrid& grid, LatLng place) {
  return {(kNorth - place.latitude) / grid.cell_degrees,
          (place.longitude - kWest) / grid.cell_degrees};
}

// `value` takes a place inside the landscape, and a band counted from 0.
LatLngGrid Paint(double cell_degrees, int band_count,
                 absl::FunctionRef<double(LatLng, int)> value) {
  LatLngGrid grid = {kNorth, kWest, cell_degrees, static_cast<int>((kEast - kWest) / cell_degrees),
                     static_cast<int>((kNorth - kSouth) / cell_degrees)};
  for (int band = 0; band < band_count; ++band) {
    for (int row = 0; row < grid.row_count; ++row) {
      for (int column = 0; column < grid.column_count; ++column) {
        grid.values.push_back(value(MiddleOf(grid, row, column), band));
      }
    }
  }
  return grid;
}

double ValueAt(const LatLngGrid& grid, LatLng place) {
  const auto [row, column] = CellOf(grid, place);
  return grid.values[row * grid.column_count + column];
}

// Smooth, from -1 to 1, with crests a few hundred kilometres apart.
double Ripple(LatLng place, double phase) {
  const auto [y, x] = place;
  return (std::sin(0.9 * x + 2 * std::sin(0.5 * y + phase)) +
          std::sin(1.3 * y - 0.6 * x + 3 * phase)) /
         2;
}

// 1 at the height of the season, and -1 half a year on.
double Season(int month, int peak) { return std::cos((month - peak) * std::numbers::pi / 6); }

// The yearly mean: low in the Sahara, and high on both sides of it.
double Greenness(LatLng place) {
  const double aridity = std::exp(-std::pow((place.latitude - 24) / 10, 4));
  return (0.55 + 0.15 * Ripple(place, 1)) * (1 - 0.9 * aridity);
}

void Flood(LatLng middle, double peak_percent, LatLngGrid& wetland) {
  constexpr int kReach = 7;
  const auto [middle_row, middle_column] = CellOf(wetland, middle);
  for (int row = std::max(0, middle_row - kReach);
       row <= std::min(wetland.row_count - 1, middle_row + kReach); ++row) {
    for (int column = std::max(0, middle_column - kReach);
         column <= std::min(wetland.column_count - 1, middle_column + kReach); ++column) {
      const double distance =
          geo::DistanceKm(middle, MiddleOf(wetland, row, column)) / kWetlandRadiusKm;
      float& percent = wetland.values[row * wetland.column_count + column];
      percent =
          std::max<float>(percent, std::round(peak_percent * std::exp(-distance * distance / 2)));
    }
  }
}

LatLngGrid SimulateWetland(absl::Span<const Track> tracks) {
  LatLngGrid wetland = Paint(kFineDegrees, 1, [](LatLng, int) { return 0; });
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): the demo is always the same.
  const auto between = [&](double low, double high) {
    return std::uniform_real_distribution(low, high)(random);
  };
  for (const Track& track : tracks) {
    for (const Stay& stay : FindStays(ToWaypoints(track.fixes), kStop)) {
      Flood(geo::ToLatLng(stay.middle), between(25, 80), wetland);
    }
  }
  for (int i = 0; i < kUnvisitedWetlandCount; ++i) {
    const LatLng place = {between(kSouth, kNorth), between(kWest, kEast)};
    Flood(place, std::min(90.0, between(20, 160) * Greenness(place)), wetland);
  }
  return wetland;
}

Cover CoverAt(LatLng place, double wetland_percent) {
  if (wetland_percent >= 40) return kWetland;
  const double greenness = Greenness(place);
  if (greenness >= 0.58) return kForest;
  if (greenness >= 0.4) return kFarmland;
  return greenness >= 0.15 ? kSavanna : kDesert;
}

}  // namespace

std::vector<SimulatedLayer> SimulateLandscape(absl::Span<const Track> tracks) {
  const LatLngGrid wetland = SimulateWetland(tracks);
  const LatLngGrid elevation = Paint(2 * kFineDegrees, 1, [](LatLng place, int) {
    return std::round(30 + 400 * std::pow(1 + Ripple(place, 4), 2));
  });
  const auto temperature = [&](LatLng place, int month) {
    const double north = std::max(0.0, place.latitude - 18);
    const double swing = std::min(10.0, place.latitude / 3.5) * Season(month, 6);
    return std::round(10 * (29 - 0.52 * north + swing - 0.0065 * ValueAt(elevation, place))) / 10;
  };
  const auto vegetation = [&](LatLng place, int month) {
    const int peak = place.latitude < 24 ? 8 : 5;  // The Sahel's rains come after Europe's spring.
    const double index =
        Greenness(place) * (1 + 0.35 * Season(month, peak)) + 0.003 * ValueAt(wetland, place);
    return std::round(100 * std::min(index, 0.95)) / 100;
  };
  const auto cover = [&](LatLng place, int) { return CoverAt(place, ValueAt(wetland, place)); };
  return {{"cover", "", std::string(kCoverLegend), Paint(kFineDegrees, 1, cover)},
          {"elevation", "m", "", elevation},
          {"temperature", "degC", "", Paint(2 * kCoarseDegrees, 12, temperature)},
          {"vegetation", "NDVI", "", Paint(kCoarseDegrees, 12, vegetation)},
          {"wetland", "%", "", wetland}};
}

}  // namespace misa::cli
