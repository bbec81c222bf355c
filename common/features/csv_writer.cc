#include <algorithm>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"

#include "common/base/csv.h"
#include "common/features/geometry.h"
#include "common/features/text_formats.h"
#include "common/rpc/convert.h"

namespace misa::features {
namespace {

class CsvWriter final : public Writer {
 public:
  CsvWriter(const Layout& layout, Output& output)
      : output_(output), has_wkt_(!layout.only_points), movebank_times_(layout.movebank_times) {
    std::vector<std::string> names(layout.columns.size());
    std::ranges::transform(layout.columns, names.begin(), &v1::FeatureColumn::name);
    credits_.resize(names.size());
    for (const auto& [key, text] : layout.credits) {
      if (key == "study") continue;
      // Fixes that came from an export have such a column already.
      const std::string name = absl::StrCat("study-", key);
      const size_t column = std::ranges::find(names, name) - names.begin();
      if (column == names.size()) names.push_back(name);
      credits_.resize(names.size());
      credits_[column] = text;
    }
    if (has_wkt_) names.emplace_back("WKT");
    output_.bytes() += CsvLine(names);
  }

  absl::Status Add(const v1::Feature& feature) override {
    std::string& csv = output_.bytes();
    for (int column = 0; column < std::ssize(credits_); ++column) {
      if (column > 0) csv += ',';
      if (!credits_[column].empty()) {
        AppendCsvCell(std::exchange(credits_[column], {}), csv);
      } else if (column < feature.values_size()) {
        AppendCell(feature.values(column), csv);
      }
    }
    if (has_wkt_) AppendCsvCell(ToWkt(Geometry::Of(feature)), csv += ',');
    csv += '\n';
    return output_.SendIfFull();
  }

  absl::Status Finish() override { return output_.SendAll(); }

 private:
  void AppendCell(const v1::FeatureValue& cell, std::string& csv) const {
    if (cell.has_text()) {
      AppendCsvCell(cell.text(), csv);
    } else if (cell.has_time() && movebank_times_) {
      csv +=
          absl::FormatTime("%E4Y-%m-%d %H:%M:%E3S", rpc::ToTime(cell.time()), absl::UTCTimeZone());
    } else {
      AppendValue(cell, csv);
    }
  }

  Output& output_;
  const bool has_wkt_;
  const bool movebank_times_;
  std::vector<std::string> credits_;  // For each column, what is still to be written there.
};

}  // namespace

std::unique_ptr<Writer> NewCsvWriter(const Layout& layout, Output& output) {
  return std::make_unique<CsvWriter>(layout, output);
}

}  // namespace misa::features
