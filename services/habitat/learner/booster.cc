#include "services/habitat/learner/booster.h"

#include <cmath>
#include <functional>
#include <numeric>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "nlohmann/json.hpp"
#include "xgboost/c_api.h"

namespace misa::habitat {
namespace {

using Owned = std::unique_ptr<void, int (*)(void*)>;

// XGBoost's numbers for kinds of prediction.
constexpr int kMargins = 1;
constexpr int kContributions = 2;

absl::Status Checked(int result) {
  if (result == 0) return absl::OkStatus();
  const std::string_view error = XGBGetLastError();
  return Error(absl::StatusCode::kInternal, "XGBOOST_FAILED",
               absl::StrCat("XGBoost failed: ", error.substr(0, error.find("\nStack trace"))));
}

absl::StatusOr<Owned> MakeMatrix(const Conditions& conditions) {
  DMatrixHandle handle = nullptr;
  ABSL_RETURN_IF_ERROR(
      Checked(XGDMatrixCreateFromMat_omp(conditions.values.data(), conditions.row_count(),
                                         conditions.column_count(), NAN, &handle, /*nthread=*/1)));
  Owned matrix(handle, XGDMatrixFree);
  std::vector<const char*> types;
  types.reserve(conditions.column_count());
  for (const bool categorical : conditions.categorical) types.push_back(categorical ? "c" : "q");
  ABSL_RETURN_IF_ERROR(
      Checked(XGDMatrixSetStrFeatureInfo(handle, "feature_type", types.data(), types.size())));
  return matrix;
}

absl::Status Configure(BoosterHandle booster, const Booster::Settings& settings) {
  const std::vector<std::pair<const char*, std::string>> parameters = {
      {"objective", "binary:logistic"},
      {"base_score", "0.5"},
      {"tree_method", "hist"},
      {"nthread", "1"},
      {"device", settings.device},
      {"seed", absl::StrCat(settings.seed)},
      {"max_depth", absl::StrCat(settings.depth)},
      {"eta", absl::StrCat(settings.learning_rate)},
      {"colsample_bynode", absl::StrCat(settings.column_share)},
      {"min_child_weight", absl::StrCat(settings.min_child_weight)}};
  for (const auto& [name, value] : parameters)
    ABSL_RETURN_IF_ERROR(Checked(XGBoosterSetParam(booster, name, value.c_str())));
  return absl::OkStatus();
}

}  // namespace

Vendor XgboostVendor() {
  const char* text = nullptr;
  if (XGBuildInfo(&text) != 0) return Vendor::kNone;
  nlohmann::json info = nlohmann::json::parse(text, nullptr, /*allow_exceptions=*/false);
  if (!info.is_object()) return Vendor::kNone;
  if (info["USE_HIP"] == true) return Vendor::kAmd;
  return info["USE_CUDA"] == true ? Vendor::kNvidia : Vendor::kNone;
}

absl::StatusOr<Booster> Booster::Fit(const Conditions& conditions, absl::Span<const float> labels,
                                     const Settings& settings) {
  ABSL_ASSIGN_OR_RETURN(const Owned owned_matrix, MakeMatrix(conditions));
  DMatrixHandle matrix = owned_matrix.get();
  ABSL_RETURN_IF_ERROR(
      Checked(XGDMatrixSetFloatInfo(matrix, "label", labels.data(), labels.size())));

  BoosterHandle handle = nullptr;
  ABSL_RETURN_IF_ERROR(Checked(XGBoosterCreate(&matrix, 1, &handle)));
  Booster booster(Handle(handle, XGBoosterFree));
  ABSL_RETURN_IF_ERROR(Configure(handle, settings));
  for (int round = 0; round < settings.round_count; ++round)
    ABSL_RETURN_IF_ERROR(Checked(XGBoosterUpdateOneIter(handle, round, matrix)));
  return booster;
}

absl::StatusOr<Booster> Booster::Parse(std::string_view bytes, const std::string& device) {
  BoosterHandle handle = nullptr;
  ABSL_RETURN_IF_ERROR(Checked(XGBoosterCreate(nullptr, 0, &handle)));
  Booster booster(Handle(handle, XGBoosterFree));
  ABSL_RETURN_IF_ERROR(Checked(XGBoosterLoadModelFromBuffer(handle, bytes.data(), bytes.size())));
  ABSL_RETURN_IF_ERROR(Checked(XGBoosterSetParam(handle, "nthread", "1")));
  ABSL_RETURN_IF_ERROR(Checked(XGBoosterSetParam(handle, "device", device.c_str())));
  ABSL_RETURN_IF_ERROR(booster.Device().status());  // Which applies the settings.
  return booster;
}

absl::StatusOr<std::string> Booster::Serialize() const {
  bst_ulong size = 0;
  const char* bytes = nullptr;
  ABSL_RETURN_IF_ERROR(
      Checked(XGBoosterSaveModelToBuffer(handle_.get(), R"({"format": "ubj"})", &size, &bytes)));
  return std::string(bytes, size);
}

absl::StatusOr<std::vector<float>> Booster::Score(const Conditions& conditions) const {
  return Predict(conditions, kMargins);
}

absl::StatusOr<std::vector<float>> Booster::Explain(const Conditions& conditions) const {
  return Predict(conditions, kContributions);
}

absl::StatusOr<std::string> Booster::Device() const {
  bst_ulong size = 0;
  const char* text = nullptr;
  ABSL_RETURN_IF_ERROR(Checked(XGBoosterSaveJsonConfig(handle_.get(), &size, &text)));
  try {
    return nlohmann::json::parse(text, text + size)
        .at("learner")
        .at("generic_param")
        .at("device")
        .get<std::string>();
  } catch (const nlohmann::json::exception& error) {
    return absl::InternalError(absl::StrCat("XGBoost does not name its device: ", error.what()));
  }
}

absl::StatusOr<std::vector<float>> Booster::Predict(const Conditions& conditions, int type) const {
  ABSL_ASSIGN_OR_RETURN(const Owned matrix, MakeMatrix(conditions));
  const std::string request = absl::StrFormat(
      R"({"type": %d, "training": false, "iteration_begin": 0, "iteration_end": 0,
          "strict_shape": true})",
      type);
  const bst_ulong* shape = nullptr;
  bst_ulong rank = 0;
  const float* results = nullptr;
  ABSL_RETURN_IF_ERROR(Checked(XGBoosterPredictFromDMatrix(
      handle_.get(), matrix.get(), request.c_str(), &shape, &rank, &results)));
  const size_t count = std::accumulate(shape, shape + rank, size_t{1}, std::multiplies());
  return std::vector<float>(results, results + count);
}

}  // namespace misa::habitat
