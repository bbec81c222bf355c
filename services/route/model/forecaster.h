#ifndef MISA_SERVICES_ROUTE_MODEL_FORECASTER_H_
#define MISA_SERVICES_ROUTE_MODEL_FORECASTER_H_

#include <filesystem>
#include <memory>
#include <string_view>
#include <vector>

#include "absl/types/span.h"

#include "common/base/status.h"
#include "services/route/model/method.h"  // IWYU pragma: export
#include "services/route/model/query.h"   // IWYU pragma: export
#include "services/route/model/regions.h"

namespace misa::route {

struct Model;

// Draws the paths that an animal may take. Immutable and thread-safe.
//
// Get one from TrainForecaster() or LoadForecaster().
class Forecaster {
 public:
  explicit Forecaster(Model model);
  ~Forecaster();

  // Answers each query, in order. A batch may have any size, and mix horizons and sample counts. A
  // query gets the same draws, within rounding, whatever it is batched with. It never draws on the
  // stored track of its own animal, whether `animal` names that track or the history lies on it.
  //
  // One invalid query fails the batch, so call Validate() before mixing different callers' queries.
  absl::StatusOr<std::vector<Paths>> Sample(absl::Span<const Query> queries) const;

  // kNetwork, or the baseline that is served in its place.
  std::string_view method() const;

  // What makes the regions around this forecaster's paths as likely as they claim.
  const Calibration& calibration() const;

  const Model& model() const { return *model_; }

  // Writes one file into an existing directory. It holds animals' locations.
  absl::Status Save(const std::filesystem::path& directory) const;

 private:
  std::unique_ptr<const Model> model_;
};

// Returns an InvalidArgument error that names the rule of Query which `query` breaks, if any.
absl::Status Validate(const Query& query);

// Reads what Save() wrote, to run on `device`: "cpu", "cuda:0" and so on. A damaged file gives
// MODEL_DAMAGED, and one in another version of the format MODEL_FORMAT_UNSUPPORTED.
absl::StatusOr<std::unique_ptr<Forecaster>> LoadForecaster(const std::filesystem::path& directory,
                                                           std::string_view device);

}  // namespace misa::route

#endif  // MISA_SERVICES_ROUTE_MODEL_FORECASTER_H_
