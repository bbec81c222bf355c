#include "services/story/places/outlines.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>

#include "common/geo/arcs.h"

namespace misa::story {
namespace {

constexpr double kDegreesPerRadian = 180 / std::numbers::pi;

// An edge this short is within 50 m of the great circle between its ends.
constexpr double kLongestEdgeDegrees = 0.5;

// Natural Earth makes some of its cuts a few metres short of the map's sides.
constexpr double kCutLongitude = 179.998;
constexpr double kCutLatitude = 89.998;

bool IsCut(geo::LatLng from, geo::LatLng to) {
  return std::min(std::abs(from.longitude), std::abs(to.longitude)) > kCutLongitude ||
         std::min(std::abs(from.latitude), std::abs(to.latitude)) > kCutLatitude;
}

// How many degrees of longitude a circle reaches from its centre.
double LongitudeReach(double latitude, double radius_degrees) {
  if (std::abs(latitude) + radius_degrees >= 90) return 180;
  return kDegreesPerRadian * std::asin(std::sin(radius_degrees / kDegreesPerRadian) /
                                       std::cos(latitude / kDegreesPerRadian));
}

}  // namespace

int Outlines::BandOf(double latitude) {
  return std::clamp(static_cast<int>((latitude + 90) * kBandsPerDegree), 0,
                    180 * kBandsPerDegree - 1);
}

void Outlines::Add(int shape, const std::vector<Ring>& rings) {
  for (const Ring& ring : rings) {
    for (size_t i = 1; i < ring.size(); ++i) {
      const geo::LatLng from = ring[i - 1];
      const geo::LatLng to = ring[i];
      const double length =
          std::max(std::abs(to.latitude - from.latitude), std::abs(to.longitude - from.longitude));
      const int piece_count = static_cast<int>(std::ceil(length / kLongestEdgeDegrees));
      const auto end_of = [&](int pieces) {
        const double fraction = static_cast<double>(pieces) / piece_count;
        return geo::LatLng{std::lerp(from.latitude, to.latitude, fraction),
                           std::lerp(from.longitude, to.longitude, fraction)};
      };
      for (int piece = 0; piece < piece_count; ++piece) {
        AddEdge(shape, end_of(piece), end_of(piece + 1));
      }
    }
  }
}

void Outlines::AddEdge(int shape, geo::LatLng from, geo::LatLng to) {
  const Edge edge = {static_cast<float>(from.latitude), static_cast<float>(from.longitude),
                     static_cast<float>(to.latitude), static_cast<float>(to.longitude), shape};
  const auto [south, north] = std::minmax(edge.from_latitude, edge.to_latitude);
  for (int band = BandOf(south); band <= BandOf(north); ++band) bands_[band].push_back(edge);
}

std::vector<Outlines::Contact> Outlines::Find(geo::LatLng place, double radius_km) const {
  std::map<int, Contact> found;
  for (const int shape : Holding(place)) found[shape].holds = true;
  for (const int shape : Near(place, radius_km)) found[shape].outline_is_near = true;
  std::vector<Contact> contacts;
  contacts.reserve(found.size());
  for (auto [shape, contact] : found) {
    contact.shape = shape;
    contacts.push_back(contact);
  }
  return contacts;
}

// Counts the edges due east of the place, which is first moved off the cuts.
std::vector<int> Outlines::Holding(geo::LatLng place) const {
  const double latitude = std::clamp(place.latitude, -kCutLatitude, kCutLatitude);
  const double longitude = std::clamp(place.longitude, -kCutLongitude, kCutLongitude);
  std::vector<int> shapes;
  for (const Edge& edge : bands_[BandOf(latitude)]) {
    if ((edge.from_latitude > latitude) == (edge.to_latitude > latitude)) continue;
    const double fraction =
        (latitude - edge.from_latitude) / (edge.to_latitude - edge.from_latitude);
    if (std::lerp(edge.from_longitude, edge.to_longitude, fraction) <= longitude) continue;
    if (std::erase(shapes, edge.shape) == 0) shapes.push_back(edge.shape);
  }
  return shapes;
}

std::vector<int> Outlines::Near(geo::LatLng place, double radius_km) const {
  const double radius_degrees = radius_km / geo::kEarthRadiusKm * kDegreesPerRadian;
  const double reach = LongitudeReach(place.latitude, radius_degrees) + kLongestEdgeDegrees;
  const geo::Vector center = geo::ToVector(place);
  std::vector<int> shapes;
  const int last_band = BandOf(place.latitude + radius_degrees);
  for (int band = BandOf(place.latitude - radius_degrees); band <= last_band; ++band) {
    for (const Edge& edge : bands_[band]) {
      const double apart = std::abs(edge.from_longitude - place.longitude);
      if (std::min(apart, 360 - apart) > reach) continue;
      const geo::LatLng from = {edge.from_latitude, edge.from_longitude};
      const geo::LatLng to = {edge.to_latitude, edge.to_longitude};
      if (IsCut(from, to) || std::ranges::count(shapes, edge.shape) > 0) continue;
      if (geo::DistanceToArcKm(center, {geo::ToVector(from), geo::ToVector(to)}) <= radius_km) {
        shapes.push_back(edge.shape);
      }
    }
  }
  return shapes;
}

}  // namespace misa::story
