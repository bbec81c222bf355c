#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"

#include "common/features/geometry.h"
#include "common/features/table.h"
#include "common/features/text_formats.h"

namespace misa::features {
namespace {

constexpr std::string_view kReplacementCharacter = "\uFFFD";

// The default fill is opaque, and would hide the map and the smaller regions.
constexpr std::string_view kKmlStyle =
    R"(<Style id="shape"><LineStyle><color>ff1e78e6</color></LineStyle>)"
    R"(<PolyStyle><color>201e78e6</color></PolyStyle></Style>)";

std::string XmlText(std::string_view text) {
  std::string xml;
  for (const char c : text) {
    if (c == '<' || c == '>' || c == '&' || c == '"' || c == '\t' || c == '\n' || c == '\r') {
      absl::StrAppend(&xml, "&#", static_cast<int>(c), ";");
    } else if (static_cast<unsigned char>(c) < ' ') {
      xml += kReplacementCharacter;
    } else {
      xml += c;
    }
  }
  if (xml.find('\xEF') == std::string::npos) return xml;
  return absl::StrReplaceAll(
      xml, {{"\xEF\xBF\xBE", kReplacementCharacter}, {"\xEF\xBF\xBF", kReplacementCharacter}});
}

std::string_view KmlTypeOf(Type type) {
  if (type == kTruth) return "bool";
  return type == kNumber || type == kInteger ? "double" : "string";  // KML's "int" has 32 bits.
}

void AppendKmlGeometry(const Geometry& geometry, std::string& kml) {
  if (geometry.kind == Geometry::Kind::kPoint) {
    AppendPlaces(geometry.parts.front(), ",", "", kml += "<Point><coordinates>");
    kml += "</coordinates></Point>";
    return;
  }
  const bool is_area = geometry.kind == Geometry::Kind::kMultiPolygon;
  kml += "<MultiGeometry>";
  for (const geo::Line& part : geometry.parts) {
    // A long step that is not tessellated runs under the ground.
    kml += is_area ? "<Polygon><tessellate>1</tessellate><outerBoundaryIs><LinearRing>"
                   : "<LineString><tessellate>1</tessellate>";
    AppendPlaces(part, ",", " ", kml += "<coordinates>");
    absl::StrAppend(&kml, "</coordinates>",
                    is_area ? "</LinearRing></outerBoundaryIs></Polygon>" : "</LineString>");
  }
  kml += "</MultiGeometry>";
}

class KmlWriter final : public Writer {
 public:
  KmlWriter(const Layout& layout, Output& output) : output_(output) {
    std::string& kml = output_.bytes();
    kml += R"(<?xml version="1.0" encoding="UTF-8"?>)"
           "\n";
    kml += R"(<kml xmlns="http://www.opengis.net/kml/2.2"><Document>)"
           "\n";
    // A description is shown as HTML, so it is escaped twice.
    const std::string html = absl::StrReplaceAll(
        ToLines(layout.credits), {{"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}, {"\n", "<br>"}});
    absl::StrAppend(&kml, "<name>", layout.name, "</name><description>", XmlText(html),
                    "</description>\n", kKmlStyle, "\n<ExtendedData>");
    for (const auto& [key, text] : layout.credits) {
      absl::StrAppend(&kml, "<Data name=\"", key, "\"><value>", XmlText(text), "</value></Data>");
    }
    absl::StrAppend(&kml, "</ExtendedData>\n<Schema name=\"", layout.name, R"(" id="columns">)");
    for (int column = 0; const v1::FeatureColumn& described : layout.columns) {
      const std::string& name = described.name();
      absl::StrAppend(&kml, "<SimpleField name=\"", names_.emplace_back(XmlText(name)),
                      "\" type=\"", KmlTypeOf(described.type()), "\"/>");
      if (name == "animal" || name == "individual-local-identifier") animal_column_ = column;
      if (described.type() == kTime && !time_column_) time_column_ = column;
      ++column;
    }
    absl::StrAppend(&kml, "</Schema>\n<Folder><name>", layout.name, "</name>\n");
  }

  absl::Status Add(const v1::Feature& feature) override {
    std::string& kml = output_.bytes();
    kml += "<Placemark>";
    if (animal_column_) {
      absl::StrAppend(&kml, "<name>", XmlText(feature.values(*animal_column_).text()), "</name>");
    }
    // A line has no one moment, and a viewer's time slider would hide it.
    if (time_column_ && !feature.has_line() && feature.values(*time_column_).has_time()) {
      AppendValue(feature.values(*time_column_), kml += "<TimeStamp><when>");
      kml += "</when></TimeStamp>";
    }
    if (!feature.has_point()) kml += "<styleUrl>#shape</styleUrl>";
    AppendData(feature, kml);
    AppendKmlGeometry(Geometry::Of(feature), kml);
    kml += "</Placemark>\n";
    return output_.SendIfFull();
  }

  absl::Status Finish() override {
    output_.bytes() += "</Folder></Document></kml>\n";
    return output_.SendAll();
  }

 private:
  void AppendData(const v1::Feature& feature, std::string& kml) const {
    kml += R"(<ExtendedData><SchemaData schemaUrl="#columns">)";
    for (int column = 0; column < feature.values_size(); ++column) {
      const v1::FeatureValue& cell = feature.values(column);
      if (IsBlank(cell)) continue;
      absl::StrAppend(&kml, "<SimpleData name=\"", names_[column], "\">");
      if (cell.has_text()) {
        kml += XmlText(cell.text());
      } else {
        AppendValue(cell, kml);
      }
      kml += "</SimpleData>";
    }
    kml += "</SchemaData></ExtendedData>";
  }

  Output& output_;
  std::vector<std::string> names_;  // As XML.
  std::optional<int> animal_column_;
  std::optional<int> time_column_;
};

}  // namespace

std::unique_ptr<Writer> NewKmlWriter(const Layout& layout, Output& output) {
  return std::make_unique<KmlWriter>(layout, output);
}

}  // namespace misa::features
