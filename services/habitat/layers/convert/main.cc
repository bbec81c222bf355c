// misa-habitat-convert DIRECTORY: turns an upload into a tile file, as store/exchange.h describes.
//
// GDAL, libtiff, NetCDF and HDF5 follow references to other files and hosts in many ways, and were
// not written for hostile input. So they run only here, and only once nothing more can be opened.

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <exception>
#include <filesystem>
#include <iostream>

#include "absl/strings/str_cat.h"

#include "common/base/files.h"
#include "common/geo/gdal_setup.h"
#include "common/process/sandbox.h"
#include "services/habitat/layers/convert/convert.h"
#include "services/habitat/layers/convert/source.h"

namespace misa::habitat {
namespace {

namespace fs = std::filesystem;

constexpr uint64_t kMaxMemoryBytes = uint64_t{4} << 30;

int CreateOutput(const fs::path& path) {
  return open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL, 0600);
}

// The kernel pages it in and out, so it may be larger than memory.
absl::StatusOr<std::string_view> MapUpload(const fs::path& path) {
  const int descriptor = open(path.c_str(), O_RDONLY);
  const off_t size = lseek(descriptor, 0, SEEK_END);
  const void* const bytes = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, descriptor, 0);
  if (bytes == MAP_FAILED) return absl::ErrnoToStatus(errno, "Cannot map the upload");
  return std::string_view(static_cast<const char*>(bytes), size);
}

absl::StatusOr<v1::AddLayerResponse> ConvertInSandbox(const fs::path& directory, int outcome) {
  ABSL_ASSIGN_OR_RETURN(const std::string order_bytes, ReadFile(directory / kOrderFile));
  ABSL_ASSIGN_OR_RETURN(const ConversionOrder order, DecodeOrder(order_bytes));
  ABSL_ASSIGN_OR_RETURN(const std::string_view upload, MapUpload(directory / kUploadFile));
  const int tiles = CreateOutput(directory / kTileFile);
  if (tiles < 0) return absl::ErrnoToStatus(errno, "Cannot create the layer's file");
  ABSL_ASSIGN_OR_RETURN(std::vector<int> kept, geo::PrepareGdal());
  RegisterRasterDrivers();
  kept.insert(kept.end(), {outcome, tiles});
  ABSL_RETURN_IF_ERROR(EnterSandbox(kept, kMaxMemoryBytes));
  try {
    TileWriter writer(tiles);
    return ConvertUpload(order, upload, writer);
  } catch (const std::exception& error) {
    return InvalidArgument(
        "RASTER_UNREADABLE",
        absl::StrCat("The raster is damaged, or needs too much memory (", error.what(),
                     "). Rewrite it with: gdal_translate -co TILED=YES IN OUT.tif"));
  }
}

}  // namespace
}  // namespace misa::habitat

int main(int argc, char** argv) {
  namespace habitat = misa::habitat;
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  const std::filesystem::path directory = argc == 2 ? argv[1] : "";
  const int outcome =
      directory.empty() ? -1 : habitat::CreateOutput(directory / habitat::kOutcomeFile);
  if (outcome < 0) {
    std::cerr << "This program is run by misa-habitat, with a directory that it can write to.\n";
    return EXIT_FAILURE;
  }
  const absl::Status written = habitat::WriteFully(
      outcome, habitat::EncodeOutcome(habitat::ConvertInSandbox(directory, outcome)));
  std::_Exit(written.ok() ? EXIT_SUCCESS : EXIT_FAILURE);  // The libraries' clean-up needs files.
}
