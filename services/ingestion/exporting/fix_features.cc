#include "services/ingestion/exporting/fix_features.h"

#include <algorithm>
#include <optional>
#include <string>
#include <utility>

#include "common/features/table.h"
#include "common/rpc/convert.h"
#include "services/ingestion/rows/cells.h"
#include "services/ingestion/rows/text.h"

namespace misa::ingestion {
namespace {

// The columns of a study's fixes, and one feature that is filled again for each fix.
class FixPoints {
 public:
  FixPoints(const StudyView& study, bool has_bursts) {
    AddColumn("visible", features::kTruth);
    AddColumn("timestamp", features::kTime);
    AddColumn("location-long", features::kNumber);
    AddColumn("location-lat", features::kNumber);
    if (!study.is_public()) {  // The public view has none of the other columns.
      for (const std::string& name : study.record().columns) AddColumn(name, features::kText);
      valid_column_ = KeptColumn("manually-marked-valid");
      error_column_ = KeptColumn("location-error-numerical");
    }
    if (has_bursts) {
      burst_column_ = KeptColumn("burst_");
      layout_.columns[*burst_column_].set_type(features::kInteger);
    }
    taxon_column_ = AddColumn("individual-taxon-canonical-name", features::kText);
    AddColumn("tag-local-identifier", features::kText);
    AddColumn("individual-local-identifier", features::kText);
  }

  const features::Layout& layout() const { return layout_; }

  const v1::Feature& Fill(const AnimalRecord& animal, const Row& fix, int64_t burst) {
    *feature_.mutable_point() = rpc::ToProto(fix.place);
    Set(0, true);
    Set(1, absl::FromUnixMillis(fix.time_ms));
    Set(2, fix.place.longitude);
    Set(3, fix.place.latitude);
    // Empty text is blank too, and keeps its memory for the next fix.
    for (int column = kFirstKeptColumn; column < taxon_column_; ++column) Set(column, "");
    ForEachCell(fix.cells,
                [&](int kept, std::string_view text) { Set(kFirstKeptColumn + kept, text); });
    // These two carry a restored fix past the speed filter, and a live fix's error, on import.
    if (valid_column_ && fix.mark() == Mark::kValid) Set(*valid_column_, "true");
    if (error_column_ && fix.cells.empty() && fix.error_m > 0) {
      Set(*error_column_, FormatNumber(fix.error_m));
    }
    if (burst_column_) Set(*burst_column_, burst);
    Set(taxon_column_, animal.taxon);
    Set(taxon_column_ + 1, fix.tag);
    Set(taxon_column_ + 2, animal.id);
    return feature_;
  }

 private:
  static constexpr int kFirstKeptColumn = 4;

  int AddColumn(std::string_view name, features::Type type) {
    v1::FeatureColumn& column = layout_.columns.emplace_back();
    column.set_name(name);
    column.set_type(type);
    feature_.add_values();
    return feature_.values_size() - 1;
  }

  // The study may have it already.
  int KeptColumn(std::string_view name) {
    const auto found = std::ranges::find(layout_.columns, name, &v1::FeatureColumn::name);
    if (found == layout_.columns.end()) return AddColumn(name, features::kText);
    return static_cast<int>(found - layout_.columns.begin());
  }

  void Set(int column, const features::Value& value) {
    features::SetValue(value, feature_.mutable_values()->at(column));
  }

  features::Layout layout_{.name = "fixes", .movebank_times = true};
  v1::Feature feature_;
  std::optional<int> valid_column_;
  std::optional<int> error_column_;
  std::optional<int> burst_column_;
  int taxon_column_ = 0;
};

// The fixes of one burst.
struct BurstLine {
  // A table of this one line, or of none if it has no fix.
  v1::FeatureTable ToTable() const {
    features::TableBuilder table("tracks", {{"animal", features::kText},
                                            {"taxon", features::kText},
                                            {"burst", features::kInteger},
                                            {"start_time", features::kTime},
                                            {"end_time", features::kTime},
                                            {"fix_count", features::kInteger}});
    if (!places.empty()) {
      table.AddLine(places).Set({{"animal", animal},
                                 {"taxon", taxon},
                                 {"burst", burst},
                                 {"start_time", absl::FromUnixMillis(times.start_ms)},
                                 {"end_time", absl::FromUnixMillis(times.end_ms)},
                                 {"fix_count", std::ssize(places)}});
    }
    return std::move(table).Build();
  }

  std::string animal;
  std::string taxon;
  int64_t burst = 0;
  TimeRange times;
  geo::Line places;
};

}  // namespace

absl::Status WriteFixPoints(const StudyView& study, const FixSelection& selection,
                            const CancelCheck& check, StartFile start) {
  FixPoints points(study, selection.rate.has_value());
  ABSL_ASSIGN_OR_RETURN(const auto file, start(points.layout()));
  const auto add = [&](const AnimalRecord& animal, const Row& fix, int64_t burst) {
    return file->Add(points.Fill(animal, fix, burst));
  };
  ABSL_RETURN_IF_ERROR(ScanSelection(study, selection, Cells::kRead, check, add));
  return file->Finish();
}

absl::Status WriteFixLines(const StudyView& study, const FixSelection& selection,
                           const CancelCheck& check, StartFile start) {
  BurstLine line;
  features::Layout layout = features::Layout::Of(line.ToTable());
  layout.only_points = false;
  ABSL_ASSIGN_OR_RETURN(const auto file, start(std::move(layout)));
  const auto add = [&](const AnimalRecord& animal, const Row& fix, int64_t burst) -> absl::Status {
    if (burst != line.burst) {
      if (!line.places.empty()) {
        ABSL_RETURN_IF_ERROR(file->Add(line.ToTable().features(0)));
      }
      line = {animal.id, animal.taxon, burst};
    }
    line.times.Include(fix.time_ms);
    line.places.push_back(fix.place);
    return absl::OkStatus();
  };
  ABSL_RETURN_IF_ERROR(ScanSelection(study, selection, Cells::kSkip, check, add));
  return file->WriteAll(line.ToTable());
}

}  // namespace misa::ingestion
