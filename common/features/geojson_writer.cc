#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "nlohmann/json.hpp"

#include "common/features/geometry.h"
#include "common/features/table.h"
#include "common/features/text_formats.h"

namespace misa::features {
namespace {

std::string JsonString(const std::string& text) {
  return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

void AppendJsonValue(const v1::FeatureValue& cell, std::string& json) {
  if (cell.has_text()) {
    json += JsonString(cell.text());
    return;
  }
  const std::string_view quote = cell.has_time() ? "\"" : "";
  AppendValue(cell, json += quote);
  json += quote;
}

void AppendJsonGeometry(const Geometry& geometry, std::string& json) {
  if (geometry.kind == Geometry::Kind::kPoint) {
    AppendPlaces(geometry.parts.front(), ",", "", json += R"({"type":"Point","coordinates":[)");
    json += "]}";
    return;
  }
  const bool is_area = geometry.kind == Geometry::Kind::kMultiPolygon;
  absl::StrAppend(&json, R"({"type":")", is_area ? "MultiPolygon" : "MultiLineString",
                  R"(","coordinates":[)");
  std::string_view separator;
  for (const geo::Line& part : geometry.parts) {
    absl::StrAppend(&json, std::exchange(separator, ","), is_area ? "[[[" : "[[");
    AppendPlaces(part, ",", "],[", json);
    json += is_area ? "]]]" : "]]";
  }
  json += "]}";
}

class GeoJsonWriter final : public Writer {
 public:
  GeoJsonWriter(const Layout& layout, Output& output) : output_(output) {
    keys_.reserve(layout.columns.size());
    for (const v1::FeatureColumn& column : layout.columns) {
      keys_.push_back(JsonString(column.name()) + ":");
    }
    std::string& json = output_.bytes();
    absl::StrAppend(&json, R"({"type":"FeatureCollection","name":)", JsonString(layout.name));
    for (const auto& [key, text] : layout.credits) {
      absl::StrAppend(&json, ",", JsonString(key), ":", JsonString(text));
    }
    json += R"(,"features":[)";
  }

  absl::Status Add(const v1::Feature& feature) override {
    std::string& json = output_.bytes();
    absl::StrAppend(&json, std::exchange(before_feature_, ",\n"),
                    R"({"type":"Feature","properties":{)");
    std::string_view separator;
    for (int column = 0; column < feature.values_size(); ++column) {
      if (IsBlank(feature.values(column))) continue;
      absl::StrAppend(&json, std::exchange(separator, ","), keys_[column]);
      AppendJsonValue(feature.values(column), json);
    }
    AppendJsonGeometry(Geometry::Of(feature), json += R"(},"geometry":)");
    json += '}';
    return output_.SendIfFull();
  }

  absl::Status Finish() override {
    output_.bytes() += "\n]}\n";
    return output_.SendAll();
  }

 private:
  Output& output_;
  std::vector<std::string> keys_;
  std::string_view before_feature_ = "\n";
};

}  // namespace

std::unique_ptr<Writer> NewGeoJsonWriter(const Layout& layout, Output& output) {
  return std::make_unique<GeoJsonWriter>(layout, output);
}

}  // namespace misa::features
