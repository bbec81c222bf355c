// Opens uploaded files with GDAL.

#ifndef MISA_SERVICES_HABITAT_LAYERS_CONVERT_SOURCE_H_
#define MISA_SERVICES_HABITAT_LAYERS_CONVERT_SOURCE_H_

#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "common/base/status.h"
#include "misa/v1/layers.pb.h"
#include "services/habitat/layers/convert/timing.h"

namespace misa::habitat {

// Call it first, after geo::PrepareGdal() and while files can be opened.
void RegisterRasterDrivers();

// One file, or the chosen variable of a NetCDF file. GDAL sees it under a made-up name, in memory.
class Source {
 public:
  using Handle = void*;  // GDAL's, for a dataset or a band.

  // `bytes` must outlive the source. Only one can be open at a time.
  static absl::StatusOr<std::unique_ptr<Source>> Open(std::string name, std::string_view bytes,
                                                      const v1::AddLayerRequest& settings);

  Source(const Source&) = delete;
  Source& operator=(const Source&) = delete;
  ~Source();

  const std::string& name() const { return name_; }
  const std::string& variable() const { return variable_; }  // Empty for GeoTIFF.
  Handle dataset() const { return dataset_; }
  Handle band(int number) const;

  // The bands that the settings choose: at least one. Their `file` is left at 0.
  absl::StatusOr<std::vector<Slice>> ChooseSlices(const v1::AddLayerRequest& settings) const;

  // An error that quotes GDAL's last.
  absl::Status Unreadable() const;

 private:
  Source(std::string name, std::string path) : name_(std::move(name)), path_(std::move(path)) {}

  absl::Status OpenDataset(const std::string& path);
  absl::Status ChooseVariable(std::string_view wanted);
  void ReadTimes(const std::string& axis, std::vector<Slice>& slices) const;

  const std::string name_;
  const std::string path_;
  std::string variable_;
  Handle dataset_ = nullptr;
};

// An item of a dataset's or a band's metadata, or empty.
std::string_view MetadataOf(Source::Handle object, const std::string& key);

// The numbers in such an item: "1" or "{1,2}".
std::vector<double> NumbersOf(Source::Handle object, const std::string& key);

}  // namespace misa::habitat

#endif  // MISA_SERVICES_HABITAT_LAYERS_CONVERT_SOURCE_H_
