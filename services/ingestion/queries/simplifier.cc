#include "services/ingestion/queries/simplifier.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <numbers>
#include <numeric>

namespace misa::ingestion {
namespace {

constexpr double kIndispensable = std::numeric_limits<double>::infinity();

// A line is drawn the short way round, so none may span half the world. This leaves a margin.
constexpr double kWidestLine = 0.45;

// A fix on the map. `x` runs on past the date line, so a track has no jump there.
struct MapPoint {
  double time_s = 0;
  double x = 0;
  double y = 0;
};

struct MapBox {
  void Include(const MapPoint& point) {
    left = std::min(left, point.x);
    right = std::max(right, point.x);
    bottom = std::min(bottom, point.y);
    top = std::max(top, point.y);
  }

  // On any turn of the globe.
  bool Meets(const MapBox& other) const {
    return bottom <= other.top && other.bottom <= top &&
           std::ceil(other.left - right) <= other.right - left;
  }

  double left = kIndispensable;
  double right = -kIndispensable;
  double bottom = kIndispensable;
  double top = -kIndispensable;
};

double MercatorY(double latitude) {
  constexpr double kTopLatitude = 85.051129;  // Maps draw all beyond it on their edge.
  const double radians = std::clamp(latitude, -kTopLatitude, kTopLatitude) * std::numbers::pi / 180;
  return std::atanh(std::sin(radians)) / (2 * std::numbers::pi);
}

std::vector<MapPoint> Project(const std::vector<Fix>& fixes) {
  std::vector<MapPoint> points;
  points.reserve(fixes.size());
  for (const Fix& fix : fixes) {
    double x = fix.place.longitude / 360;
    if (!points.empty() && std::abs(x - points.back().x) > 0.5) {
      x += std::round(points.back().x - x);
    }
    points.push_back(
        {absl::ToDoubleSeconds(fix.time - fixes[0].time), x, MercatorY(fix.place.latitude)});
  }
  return points;
}

// How well one line stands for the points from `first` to `last`.
struct LineFit {
  size_t farthest = 0;
  double error = 0;
  MapBox box;
};

LineFit FitLine(const std::vector<MapPoint>& points, size_t first, size_t last) {
  const MapPoint& from = points[first];
  const MapPoint& to = points[last];
  const double x_speed = (to.x - from.x) / (to.time_s - from.time_s);
  const double y_speed = (to.y - from.y) / (to.time_s - from.time_s);
  LineFit fit = {.farthest = std::midpoint(first, last)};
  fit.box.Include(from);
  fit.box.Include(to);
  double squared_error = 0;
  for (size_t i = first + 1; i < last; ++i) {
    const MapPoint& point = points[i];
    const double dx = from.x + x_speed * (point.time_s - from.time_s) - point.x;
    const double dy = from.y + y_speed * (point.time_s - from.time_s) - point.y;
    if (dx * dx + dy * dy > squared_error) {
      squared_error = dx * dx + dy * dy;
      fit.farthest = i;
    }
    fit.box.Include(point);
  }
  fit.error = std::sqrt(squared_error);
  return fit;
}

// For each point, the tolerance below which it is needed, or 0 if that is not above `tolerance`. No
// point outweighs the one whose line it splits, so the heaviest so many are a valid answer too.
std::vector<double> Weigh(const std::vector<MapPoint>& points, double tolerance,
                          const std::optional<MapBox>& window) {
  struct Line {
    size_t first;
    size_t last;
    double max_weight;
    int free_splits;  // Once they are spent, lines are halved. A zigzag would take O(n^2).
  };
  std::vector<double> weights(points.size());
  if (weights.empty()) return weights;
  weights.front() = weights.back() = kIndispensable;
  std::vector<Line> lines = {
      {0, points.size() - 1, kIndispensable, 3 * std::bit_width(points.size())}};
  while (!lines.empty()) {
    const Line line = lines.back();
    lines.pop_back();
    if (line.last - line.first < 2) continue;
    const LineFit fit = FitLine(points, line.first, line.last);
    double weight = !window || fit.box.Meets(*window) ? std::min(fit.error, line.max_weight) : 0;
    const bool is_too_wide = fit.box.right - fit.box.left > kWidestLine;
    if (is_too_wide) weight = kIndispensable;
    if (weight <= tolerance) continue;
    const size_t split =
        line.free_splits > 0 && !is_too_wide ? fit.farthest : std::midpoint(line.first, line.last);
    weights[split] = weight;
    lines.push_back({line.first, split, weight, line.free_splits - 1});
    lines.push_back({split, line.last, weight, line.free_splits - 1});
  }
  return weights;
}

}  // namespace

void Simplifier::Add(const std::vector<Fix>& fixes) {
  const size_t track = track_count_++;
  std::optional<MapBox> box;
  if (const std::optional<MapWindow>& window = options_.window) {
    box = {window->west / 360, window->east / 360, MercatorY(window->south),
           MercatorY(window->north)};
  }
  const std::vector<double> weights = Weigh(Project(fixes), options_.tolerance, box);
  for (size_t i = 0; i < fixes.size(); ++i) {
    if (weights[i] > options_.tolerance) candidates_.push_back({fixes[i], weights[i], track});
  }
  if (candidates_.size() > 2 * options_.max_point_count) KeepHeaviest();
}

void Simplifier::KeepHeaviest() {
  if (candidates_.size() <= options_.max_point_count) return;
  std::vector<double> weights;
  for (const Candidate& candidate : candidates_) {
    if (candidate.weight != kIndispensable) weights.push_back(candidate.weight);
  }
  if (weights.empty()) return;
  const size_t excess = std::min(candidates_.size() - options_.max_point_count, weights.size());
  const auto heaviest_dropped = weights.begin() + static_cast<std::ptrdiff_t>(excess) - 1;
  std::ranges::nth_element(weights, heaviest_dropped);
  options_.tolerance = *heaviest_dropped;
  std::erase_if(candidates_,
                [&](const Candidate& candidate) { return candidate.weight <= options_.tolerance; });
}

Simplifier::Result Simplifier::Finish() && {
  KeepHeaviest();
  Result result = {std::vector<std::vector<Fix>>(track_count_), options_.tolerance};
  for (const Candidate& candidate : candidates_) {
    result.tracks[candidate.track].push_back(candidate.fix);
  }
  return result;
}

}  // namespace misa::ingestion
