#include "services/route/model/forecaster.h"

#include <algorithm>
#include <functional>
#include <iterator>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"

#include "common/base/files.h"
#include "services/route/model/model.h"
#include "services/route/model/sampling.h"
#include "services/route/model/timeline.h"

namespace misa::route {
namespace {

constexpr std::string_view kFileName = "forecaster.bin";

// Longer batches are cut to this, which bounds their memory and keeps them in the cache.
constexpr int kLongestBatch = 64;

std::vector<Point> RecentPoints(absl::Span<const Fix> history) {
  const absl::Time start = history.back().time - absl::Hours(24) * kHistoryDays;
  const auto* first = std::ranges::lower_bound(history, start, {}, &Fix::time);
  return ToPoints(history.subspan(first - history.begin()));
}

absl::StatusOr<std::vector<Paths>> SampleBatch(const Model& model,
                                               absl::Span<const Query> queries) {
  std::vector<std::vector<Point>> histories(queries.size());
  std::vector<Request> requests;
  for (int i = 0; i < queries.size(); ++i) {
    const Query& query = queries[i];
    histories[i] = RecentPoints(query.history);
    requests.push_back(
        {histories[i], query.animal, query.horizon_days, query.sample_count, query.seed});
  }
  if (model.method == kNetwork) return SampleNetworks(model.networks, model.library, requests);

  std::vector<Paths> answers;
  answers.reserve(requests.size());
  for (const Request& request : requests) {
    answers.push_back(SampleBaseline(model.method, model.library, request));
  }
  return answers;
}

}  // namespace

Forecaster::Forecaster(Model model) : model_(std::make_unique<Model>(std::move(model))) {}

Forecaster::~Forecaster() = default;

absl::StatusOr<std::vector<Paths>> Forecaster::Sample(absl::Span<const Query> queries) const {
  for (const Query& query : queries) ABSL_RETURN_IF_ERROR(Validate(query));
  std::vector<Paths> answers;
  while (answers.size() < queries.size()) {
    ABSL_ASSIGN_OR_RETURN(std::vector<Paths> batch,
                          SampleBatch(*model_, queries.subspan(answers.size(), kLongestBatch)));
    std::ranges::move(batch, std::back_inserter(answers));
  }
  return answers;
}

std::string_view Forecaster::method() const { return model_->method; }

const Calibration& Forecaster::calibration() const { return model_->calibration; }

absl::Status Forecaster::Save(const std::filesystem::path& directory) const {
  return WriteFile(directory / kFileName, Serialize(*model_));
}

absl::Status Validate(const Query& query) {
  if (query.horizon_days < 1 || query.horizon_days > kMaxHorizonDays) {
    return InvalidArgument("INVALID_HORIZON",
                           absl::StrCat("horizon_days must be from 1 to ", kMaxHorizonDays, "."));
  }
  if (query.sample_count < 1 || query.sample_count > kMaxSampleCount) {
    return InvalidArgument("INVALID_SAMPLE_COUNT",
                           absl::StrCat("sample_count must be from 1 to ", kMaxSampleCount, "."));
  }
  const std::vector<Fix>& history = query.history;
  if (history.empty()) {
    return InvalidArgument("INVALID_HISTORY", "A forecast needs a history of at least one fix.");
  }
  if (std::ranges::adjacent_find(history, std::greater_equal(), &Fix::time) != history.end() ||
      history.front().time == absl::InfinitePast() ||
      history.back().time == absl::InfiniteFuture()) {
    return InvalidArgument("INVALID_HISTORY", "The history's times must strictly increase.");
  }
  if (!std::ranges::all_of(history, geo::IsValid, &Fix::place)) {
    return InvalidArgument(
        "INVALID_HISTORY",
        "Every fix needs a latitude in [-90, 90] and a longitude in [-180, 180].");
  }
  return absl::OkStatus();
}

absl::StatusOr<std::unique_ptr<Forecaster>> LoadForecaster(const std::filesystem::path& directory,
                                                           std::string_view device) {
  ABSL_ASSIGN_OR_RETURN(const std::string bytes, ReadFile(directory / kFileName));
  ABSL_ASSIGN_OR_RETURN(Model model, ParseModel(bytes, device));
  return std::make_unique<Forecaster>(std::move(model));
}

}  // namespace misa::route
