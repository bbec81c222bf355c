// Picks the fixes that a map needs. It is Douglas and Peucker's method, but measures a fix against
// where the line is at that fix's time, so that playback keeps each stop and each dash.

#ifndef MISA_SERVICES_INGESTION_QUERIES_SIMPLIFIER_H_
#define MISA_SERVICES_INGESTION_QUERIES_SIMPLIFIER_H_

#include <cstddef>
#include <optional>
#include <vector>

#include "common/track/track.h"

namespace misa::ingestion {

// What a map shows, in degrees. Longitudes may be of any turn of the globe, and `east` is no less
// than `west`.
struct MapWindow {
  double south = 0;
  double west = 0;
  double north = 0;
  double east = 0;
};

// Takes tracks one at a time, and holds little more than its answer. Distances are in Web Mercator,
// as a fraction of the world's width.
class Simplifier {
 public:
  struct Options {
    // How far a dropped fix may be from the line at its time.
    double tolerance = 0;
    // The tolerance is raised to keep to this. Only fixes that a track cannot do without pass it:
    // its ends, and enough to tell which way round the globe it went.
    size_t max_point_count = 0;
    // Outside it, lines need only stay outside.
    std::optional<MapWindow> window;
  };

  struct Result {
    std::vector<std::vector<Fix>> tracks;  // In the order in which they were added.
    double tolerance = 0;                  // The one that they all meet.
  };

  explicit Simplifier(const Options& options) : options_(options) {}

  // The fixes are in strictly increasing time. Takes O(n log n) time at worst.
  void Add(const std::vector<Fix>& fixes);

  Result Finish() &&;

 private:
  struct Candidate {
    Fix fix;
    double weight = 0;  // It is needed at any tolerance below this.
    size_t track = 0;
  };

  void KeepHeaviest();

  Options options_;
  size_t track_count_ = 0;
  std::vector<Candidate> candidates_;  // By track and time.
};

}  // namespace misa::ingestion

#endif  // MISA_SERVICES_INGESTION_QUERIES_SIMPLIFIER_H_
