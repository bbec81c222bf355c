#include "services/habitat/learner/booster.h"

#include <algorithm>
#include <cmath>
#include <memory>
#include <string_view>
#include <utility>

#include "absl/strings/str_cat.h"
#include "nlohmann/json.hpp"
#include "xgboost/c_api.h"

namespace misa::habitat {
namespace {

using Json = nlohmann::json;
using Owned = std::unique_ptr<void, int (*)(void*)>;

absl::Status XgboostError(std::string_view cause) {
  return Error(absl::StatusCode::kInternal, "XGBOOST_FAILED",
               absl::StrCat("XGBoost failed: ", cause.substr(0, cause.find("\nStack trace"))));
}

absl::Status Checked(int result) {
  return result == 0 ? absl::OkStatus() : XgboostError(XGBGetLastError());
}

// How one column is shown to XGBoost.
struct ShownColumn {
  float ValueOf(int code) const { return code == kMissingCode ? NAN : sign * code; }

  int sign = 1;
  bool has_missing = false;
};

std::vector<ShownColumn> ShowColumns(const CodedExamples& examples, bool mirrored) {
  std::vector<ShownColumn> columns;
  columns.reserve(examples.categorical.size());
  for (const bool categorical : examples.categorical)
    columns.push_back({.sign = mirrored && !categorical ? -1 : 1});
  for (size_t i = 0; i < examples.codes.size(); ++i) {
    if (examples.codes[i] == kMissingCode) columns[i % columns.size()].has_missing = true;
  }
  return columns;
}

absl::StatusOr<Owned> MakeMatrix(const CodedExamples& examples,
                                 absl::Span<const ShownColumn> columns) {
  std::vector<float> values(examples.codes.size());
  for (size_t i = 0; i < values.size(); ++i)
    values[i] = columns[i % columns.size()].ValueOf(examples.codes[i]);
  DMatrixHandle handle = nullptr;
  ABSL_RETURN_IF_ERROR(Checked(XGDMatrixCreateFromMat_omp(
      values.data(), examples.labels.size(), columns.size(), NAN, &handle, /*nthread=*/1)));
  Owned matrix(handle, XGDMatrixFree);

  std::vector<const char*> types;
  types.reserve(columns.size());
  for (const bool categorical : examples.categorical) types.push_back(categorical ? "c" : "q");
  ABSL_RETURN_IF_ERROR(
      Checked(XGDMatrixSetStrFeatureInfo(handle, "feature_type", types.data(), types.size())));
  const auto set = [&](const char* field, const std::vector<float>& per_row) {
    return Checked(XGDMatrixSetFloatInfo(handle, field, per_row.data(), per_row.size()));
  };
  ABSL_RETURN_IF_ERROR(set("label", examples.labels));
  ABSL_RETURN_IF_ERROR(set("weight", examples.weights));
  ABSL_RETURN_IF_ERROR(set("base_margin", examples.offsets));
  return matrix;
}

absl::StatusOr<Owned> Grow(DMatrixHandle matrix, const BoostSettings& settings) {
  BoosterHandle handle = nullptr;
  ABSL_RETURN_IF_ERROR(Checked(XGBoosterCreate(&matrix, 1, &handle)));
  Owned booster(handle, XGBoosterFree);
  const std::vector<std::pair<const char*, std::string>> parameters = {
      {"objective", "binary:logistic"},
      {"base_score", "0.5"},
      {"tree_method", "hist"},
      {"nthread", "1"},
      {"device", settings.device},
      {"seed", absl::StrCat(settings.seed)},
      {"max_depth", absl::StrCat(kMaxDepth)},
      {"eta", absl::StrCat(settings.learning_rate)},
      {"colsample_bynode", absl::StrCat(settings.column_share)},
      {"min_child_weight", absl::StrCat(settings.min_child_weight)}};
  for (const auto& [name, value] : parameters)
    ABSL_RETURN_IF_ERROR(Checked(XGBoosterSetParam(handle, name, value.c_str())));
  for (int round = 0; round < settings.round_count; ++round)
    ABSL_RETURN_IF_ERROR(Checked(XGBoosterUpdateOneIter(handle, round, matrix)));
  return booster;
}

// Reads one tree of XGBoost's model file, which has an array for each property of the nodes.
class TreeReader {
 public:
  TreeReader(const Json& tree, absl::Span<const ShownColumn> columns)
      : tree_(tree), columns_(columns) {}

  Tree Read() const {
    Tree leaves;
    std::vector<std::pair<int, Leaf>> ways = {{0, {}}};
    while (!ways.empty()) {
      auto [node, leaf] = std::move(ways.back());
      ways.pop_back();
      const int left = Get<int>("left_children", node);
      const int right = Get<int>("right_children", node);
      if (left < 0) {
        leaf.value = Get<float>("split_conditions", node);
        leaves.push_back(std::move(leaf));
        continue;
      }
      const auto left_weight = Get<float>("sum_hessian", left);
      const auto right_weight = Get<float>("sum_hessian", right);
      const float total = left_weight + right_weight;
      const auto column = Get<uint32_t>("split_indices", node);
      const CodeSet codes = CodesGoingLeft(node, columns_.at(column), left_weight > right_weight);
      ways.emplace_back(left, Narrow(leaf, {column, codes, left_weight / total}));
      ways.emplace_back(right, Narrow(std::move(leaf), {column, ~codes, right_weight / total}));
    }
    return leaves;
  }

 private:
  template <typename T>
  T Get(const char* property, size_t index) const {
    return tree_.at(property).at(index).get<T>();
  }

  static Leaf Narrow(Leaf leaf, const Leaf::Demand& demand) {
    const auto earlier = std::ranges::find(leaf.demands, demand.column, &Leaf::Demand::column);
    if (earlier == leaf.demands.end()) {
      leaf.demands.push_back(demand);
    } else {
      *earlier = {demand.column, earlier->codes & demand.codes, earlier->share * demand.share};
    }
    return leaf;
  }

  CodeSet CodesGoingLeft(int node, const ShownColumn& column, bool left_is_larger) const {
    CodeSet right;
    if (Get<int>("split_type", node) == 0) {
      const auto threshold = Get<float>("split_conditions", node);
      for (int code = 0; code < kMissingCode; ++code) {
        if (column.ValueOf(code) >= threshold) right.Add(code);
      }
    } else {
      size_t entry = 0;
      while (Get<int>("categories_nodes", entry) != node) ++entry;
      const auto first = Get<size_t>("categories_segments", entry);
      for (size_t i = 0; i < Get<size_t>("categories_sizes", entry); ++i)
        right.Add(Get<int>("categories", first + i));
    }
    const bool missing_goes_left =
        column.has_missing ? Get<int>("default_left", node) != 0 : left_is_larger;
    if (!missing_goes_left) right.Add(kMissingCode);
    return ~right;
  }

  const Json& tree_;
  absl::Span<const ShownColumn> columns_;
};

absl::StatusOr<Boosted> ReadBooster(BoosterHandle booster, absl::Span<const ShownColumn> columns) {
  Boosted result;
  bst_ulong size = 0;
  const char* text = nullptr;
  ABSL_RETURN_IF_ERROR(
      Checked(XGBoosterSaveModelToBuffer(booster, R"({"format": "ubj"})", &size, &text)));
  result.file.assign(text, size);
  ABSL_RETURN_IF_ERROR(Checked(XGBoosterSaveJsonConfig(booster, &size, &text)));
  try {
    const Json settings = Json::parse(text, text + size);
    result.device = settings.at("learner").at("generic_param").at("device");
    const Json model = Json::from_ubjson(result.file);
    for (const Json& tree : model.at("learner").at("gradient_booster").at("model").at("trees"))
      result.trees.push_back(TreeReader(tree, columns).Read());
  } catch (const std::exception& error) {
    return XgboostError(absl::StrCat("its model cannot be read: ", error.what()));
  }
  if (!Trees::AreSound(result.trees, columns.size())) return XgboostError("its trees are unsound.");
  return result;
}

}  // namespace

Vendor XgboostVendor() {
  const char* text = nullptr;
  if (XGBuildInfo(&text) != 0) return Vendor::kNone;
  Json info = Json::parse(text, nullptr, /*allow_exceptions=*/false);
  if (!info.is_object()) return Vendor::kNone;
  if (info["USE_HIP"] == true) return Vendor::kAmd;
  return info["USE_CUDA"] == true ? Vendor::kNvidia : Vendor::kNone;
}

absl::StatusOr<Boosted> Boost(const CodedExamples& examples, const BoostSettings& settings) {
  const std::vector<ShownColumn> columns = ShowColumns(examples, settings.mirrored);
  ABSL_ASSIGN_OR_RETURN(const Owned matrix, MakeMatrix(examples, columns));
  ABSL_ASSIGN_OR_RETURN(const Owned booster, Grow(matrix.get(), settings));
  return ReadBooster(booster.get(), columns);
}

}  // namespace misa::habitat
