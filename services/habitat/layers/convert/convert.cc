#include "services/habitat/layers/convert/convert.h"

#include <gdal.h>

#include <algorithm>
#include <cmath>
#include <memory>
#include <set>
#include <vector>

#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"

#include "services/habitat/layers/convert/georeference.h"
#include "services/habitat/layers/convert/legend.h"
#include "services/habitat/layers/convert/values.h"

namespace misa::habitat {
namespace {

constexpr int kMaxSideCells = 10'000'000;
constexpr size_t kMaxStepCount = 50'000;
constexpr int64_t kMaxTileCount = 2'000'000;  // 32 billion cells.
constexpr float kMaxClassCode = 1 << 24;      // A float holds every whole number up to here.
constexpr size_t kMaxFlagCount = 2000;

// Whether no cell lies more than a hundredth of a cell apart in the two.
bool IsSameGrid(const Grid& a, const Grid& b) {
  const std::array<int, 3> reach = {1, a.column_count, a.row_count};
  const double tolerance = 0.01 * std::hypot(a.to_map[1], a.to_map[4]);
  for (size_t i = 0; i < a.to_map.size(); ++i) {
    if (std::abs(a.to_map[i] - b.to_map[i]) * reach[i % 3] > tolerance) return false;
  }
  return a.column_count == b.column_count && a.row_count == b.row_count && a.pipeline == b.pipeline;
}

// The classes that the CF conventions let a variable name.
std::map<int, std::string> FlagsOf(GDALRasterBandH band) {
  const std::vector<double> codes = NumbersOf(band, "flag_values");
  const std::vector<std::string_view> names =
      absl::StrSplit(MetadataOf(band, "flag_meanings"), ' ', absl::SkipEmpty());
  std::map<int, std::string> classes;
  if (codes.size() != names.size() || codes.size() > kMaxFlagCount) return classes;
  for (size_t i = 0; i < codes.size(); ++i) {
    if (!(std::abs(codes[i]) <= kMaxClassCode)) continue;
    classes[static_cast<int>(codes[i])] = absl::StrReplaceAll(Excerpt(names[i], 200), {{"_", " "}});
  }
  return classes;
}

// Looks at all files first, so that a mistake is found before the long part.
class Conversion {
 public:
  Conversion(const ConversionOrder& order, std::string_view upload)
      : order_(order), settings_(order.settings) {
    for (const UploadedFile& file : order.files) {
      files_.push_back(upload.substr(0, file.size));
      upload.remove_prefix(files_.back().size());
    }
  }

  absl::StatusOr<v1::AddLayerResponse> Run(TileWriter& writer) && {
    for (int file = 0; file < std::ssize(files_); ++file) ABSL_RETURN_IF_ERROR(Survey(file));
    ABSL_ASSIGN_OR_RETURN(layout_.schedule, PlanSchedule(slices_, settings_, warnings_));
    DescribeLayout();
    Tally tally;
    for (const Slice& slice : slices_) {
      ABSL_RETURN_IF_ERROR(Open(slice.file));
      ABSL_RETURN_IF_ERROR(WriteBand(*source_, slice.band, settings_, writer, tally));
    }
    ABSL_RETURN_IF_ERROR(DescribeValues(tally));
    ABSL_RETURN_IF_ERROR(writer.Finish(layout_));
    v1::AddLayerResponse response;
    *response.mutable_layer() = std::move(layer_);
    response.mutable_warnings()->Assign(warnings_.begin(), warnings_.end());
    return response;
  }

 private:
  absl::Status Open(int file) {
    if (file == open_file_) return absl::OkStatus();
    source_.reset();
    ABSL_ASSIGN_OR_RETURN(source_, Source::Open(order_.files[file].name, files_[file], settings_));
    open_file_ = file;
    return absl::OkStatus();
  }

  absl::Status Survey(int file) {
    ABSL_RETURN_IF_ERROR(Open(file));
    Warnings repeated;
    ABSL_ASSIGN_OR_RETURN(
        const Georeference where,
        ReadGeoreference(*source_, settings_.crs(), file == 0 ? warnings_ : repeated));
    ABSL_ASSIGN_OR_RETURN(std::vector<Slice> slices, source_->ChooseSlices(settings_));
    if (file == 0) {
      layout_.grid = where.grid;
      layer_.set_crs(where.crs_name);
      layer_.set_cell_km(where.cell_km);
      ABSL_RETURN_IF_ERROR(DescribeContents(slices.front()));
    } else if (!IsSameGrid(layout_.grid, where.grid)) {
      return Refuse("GRIDS_DIFFER", order_.files[0].name, " and ", source_->name(),
                    " have different cells. A layer's files are its times. Add them as separate "
                    "layers, or join neighbouring parts with gdalwarp.");
    }
    for (Slice& slice : slices) {
      slice.file = file;
      slices_.push_back(std::move(slice));
    }
    const Grid& grid = layout_.grid;
    if (std::max(grid.column_count, grid.row_count) > kMaxSideCells ||
        slices_.size() > kMaxStepCount ||
        TilesFor(grid.column_count) * TilesFor(grid.row_count) * std::ssize(slices_) >
            kMaxTileCount) {
      return Refuse("RASTER_TOO_LARGE", "A layer has at most ", kMaxStepCount, " grids, ",
                    kMaxSideCells,
                    " cells a side, and 32 billion cells in all. Crop it, or make it coarser.");
    }
    return absl::OkStatus();
  }

  absl::Status DescribeContents(const Slice& first) {
    GDALRasterBandH band = source_->band(first.band);
    std::string part = Excerpt(source_->variable());
    if (!settings_.band().empty() && part.empty()) {
      part = first.description.empty() ? absl::StrCat("band ", first.band) : first.description;
    }
    std::string source = source_->name();
    if (files_.size() > 1) absl::StrAppend(&source, " and ", files_.size() - 1, " more");
    layer_.set_source(part.empty() ? source : absl::StrCat(part, " of ", source));
    layer_.set_units(settings_.units().empty() ? Excerpt(GDALGetRasterUnitType(band))
                                               : settings_.units());
    std::map<int, std::string> classes = FlagsOf(band);
    if (!settings_.legend().empty()) {
      ABSL_ASSIGN_OR_RETURN(
          classes, ReadLegend(settings_.legend(), part.empty() ? settings_.layer() : part));
    }
    layer_.mutable_class_names()->insert(classes.begin(), classes.end());
    layer_.set_categorical(settings_.categorical() || !classes.empty());
    if (!layer_.categorical() && GDALGetRasterColorTable(band) != nullptr) {
      warnings_.emplace_back(
          "The file has a colour table. If its values are classes, add it with --categorical or "
          "--legend.");
    }
    return absl::OkStatus();
  }

  void DescribeLayout() {
    const auto& [grid, schedule] = layout_;
    layer_.set_column_count(grid.column_count);
    layer_.set_row_count(grid.row_count);
    layer_.set_step_count(schedule.step_count());
    layer_.set_timing(schedule.monthly ? v1::Layer::TIMING_MONTHLY : v1::Layer::TIMING_STATIC);
    if (schedule.monthly || schedule.periods.empty()) return;
    layer_.set_timing(v1::Layer::TIMING_DATED);
    layer_.mutable_start_time()->set_seconds(schedule.periods.front().start);
    layer_.mutable_end_time()->set_seconds(schedule.periods.back().end);
  }

  absl::Status DescribeValues(const Tally& tally) {
    if (tally.value_count == 0) {
      return Refuse(
          "RASTER_EMPTY", "No cell of ", layer_.source(),
          " has a value. Check --nodata, "
          "--valid-min and --valid-max, which apply to the stored numbers, before any scale.");
    }
    if (layer_.categorical() &&
        (!tally.all_whole || tally.min_value < 0 || tally.max_value > kMaxClassCode)) {
      return Refuse("INVALID_CLASSES",
                    "A class is a whole number from 0 to 16,777,216, and these values are not: "
                    "they run from ",
                    tally.min_value, " to ", tally.max_value,
                    ". Add it as continuous, or mark the others with --nodata.");
    }
    NoteUnnamedClasses(tally);
    NoteDoubtfulDecoding(tally);
    layer_.set_min_value(tally.min_value);
    layer_.set_max_value(tally.max_value);
    const double cell_count =
        1.0 * layer_.column_count() * layer_.row_count() * layer_.step_count();
    layer_.set_empty_share(1 - tally.value_count / cell_count);
    if (const std::optional<double> mark = tally.FindStrayMark()) {
      warnings_.push_back(absl::StrCat("The number ", *mark,
                                       " lies far from all others. If it means "
                                       "no data, add the layer again with --nodata ",
                                       *mark, "."));
    }
    return absl::OkStatus();
  }

  void NoteDoubtfulDecoding(const Tally& tally) {
    if (tally.packed && settings_.has_scale()) {
      warnings_.emplace_back(
          "The file has a scale or an offset of its own, and --scale came after it.");
    }
    const int64_t percent =
        100 * tally.out_of_range_count / (tally.out_of_range_count + tally.value_count);
    if (percent < 10) return;
    warnings_.push_back(absl::StrCat("The valid range took away ", percent,
                                     "% of the values. It is of stored numbers, before any scale. "
                                     "If that is wrong, set --valid-min and --valid-max."));
  }

  void NoteUnnamedClasses(const Tally& tally) {
    if (layer_.class_names().empty()) return;
    std::vector<std::string> unnamed;
    for (const int code : std::set<int>(tally.codes.begin(), tally.codes.end())) {
      if (!layer_.class_names().contains(code)) unnamed.push_back(absl::StrCat(code));
    }
    if (unnamed.empty()) return;
    warnings_.push_back(absl::StrCat("These classes have no name: ", ListChoices(unnamed),
                                     ". Add them to the legend, or mark them with --nodata."));
  }

  const ConversionOrder& order_;
  const v1::AddLayerRequest& settings_;
  std::vector<std::string_view> files_;
  std::unique_ptr<Source> source_;
  int open_file_ = -1;
  std::vector<Slice> slices_;
  Layout layout_;
  v1::Layer layer_;
  Warnings warnings_;
};

}  // namespace

absl::StatusOr<v1::AddLayerResponse> ConvertUpload(const ConversionOrder& order,
                                                   std::string_view upload, TileWriter& writer) {
  return Conversion(order, upload).Run(writer);
}

}  // namespace misa::habitat
