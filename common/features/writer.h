// What the writers of all formats share. Each takes one feature at a time, so that a file may be
// larger than memory.

#ifndef MISA_COMMON_FEATURES_WRITER_H_
#define MISA_COMMON_FEATURES_WRITER_H_

#include <functional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/types/span.h"

#include "common/base/status.h"
#include "common/geo/map_shapes.h"
#include "misa/v1/features.pb.h"

namespace misa::features {

// What a file says of its source: `study`, `citation`, `license` and `simulated`, where there is
// something to say.
using Credits = std::vector<std::pair<std::string, std::string>>;
Credits CreditsOf(const std::string& study, const std::string& citation, const std::string& license,
                  bool simulated);

// "citation: ...", a line each.
std::string ToLines(const Credits& credits);

// What a writer must know before the first feature.
struct Layout {
  static Layout Of(const v1::FeatureTable& table);  // With no credits.

  std::string name;
  std::vector<v1::FeatureColumn> columns;
  Credits credits;
  bool only_points = true;
  bool movebank_times = false;  // In CSV: "2024-05-31 13:29:31.998", and not RFC 3339.
};

// The columns' names for a format that ignores case and has `reserved` columns of its own. One that
// would collide gets a number: "fid-2".
std::vector<std::string> DistinctNames(const Layout& layout,
                                       absl::Span<const std::string_view> reserved);

// Gathers a file's bytes, and sends them on in pieces.
class Output {
 public:
  using Send = std::function<absl::Status(std::string_view piece)>;

  explicit Output(Send send) : send_(std::move(send)) {}

  // To append to.
  std::string& bytes() { return bytes_; }

  // Pieces end only where one of these was called, unless many megabytes have gathered.
  absl::Status SendIfFull();
  absl::Status SendAll();

 private:
  const Send send_;
  std::string bytes_;
};

// Writes one file to an Output, which must outlive it. After an error it is of no further use.
class Writer {
 public:
  virtual ~Writer() = default;

  // `feature` must fit the layout and keep the rules of features.proto.
  virtual absl::Status Add(const v1::Feature& feature) = 0;

  // Ends the file, and sends all that is left of it.
  virtual absl::Status Finish() = 0;

  // Adds the table's features, and finishes.
  absl::Status WriteAll(const v1::FeatureTable& table);
};

// Appends a cell unquoted: a number in the fewest digits that read back the same, and a time as
// "2024-05-31T13:29:31.998Z".
void AppendValue(const v1::FeatureValue& cell, std::string& text);

// Appends each longitude and its latitude, with `within` between the two and `between` the places.
void AppendPlaces(const geo::Line& places, std::string_view within, std::string_view between,
                  std::string& text);

}  // namespace misa::features

#endif  // MISA_COMMON_FEATURES_WRITER_H_
