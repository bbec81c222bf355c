// What ranks and the process that started them tell each other, through a directory of their own.

#ifndef MISA_COMMON_TORCH_RANK_FILES_H_
#define MISA_COMMON_TORCH_RANK_FILES_H_

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"

#include "common/base/archive.h"
#include "common/device/gpu.h"
#include "common/torch/course.h"

namespace misa {

// A rank's command line is: PROGRAM rank DIRECTORY NUMBER.
inline constexpr std::string_view kRankCommand = "rank";

inline constexpr ArchiveFormat kRankFormat = {"MISARANK", 1, "RANK_FILE", "A rank's file",
                                              "Check the disk, and train again."};

struct RankFiles {
  std::filesystem::path directory;

  std::filesystem::path order() const { return directory / "order"; }  // A RankOrder.
  std::filesystem::path material(int index) const { return directory / absl::StrCat(index); }
  std::filesystem::path store() const { return directory / "store"; }      // c10d's.
  std::filesystem::path steps() const { return directory / "steps"; }      // Its size counts them.
  std::filesystem::path failure() const { return directory / "failure"; }  // The first RankFailure.
  std::filesystem::path results() const { return directory / "results"; }  // Each Learned.
};

// The checkpoints travel with it, so that all ranks start from the same ones.
struct RankOrder {
  int32_t parent_id = 0;
  int32_t rank_count = 0;
  std::vector<Gpu> gpus;
  Course course;  // Without its material.
  int32_t material_count = 0;
  std::vector<Seat> seats;
};

struct RankFailure {
  std::string reason;
  std::string message;
};

// These carry just what a rank needs.

void Transfer(auto& archive, Gpu& gpu) {
  bool is_amd = gpu.vendor == Vendor::kAmd;
  archive(is_amd, gpu.target, gpu.runtime_index, gpu.uuid);
  gpu.vendor = is_amd ? Vendor::kAmd : Vendor::kNvidia;
}

void Transfer(auto& archive, Seat& seat) {
  std::string file = seat.checkpoint_file;
  int64_t interval_ms = absl::ToInt64Milliseconds(seat.checkpoint_interval);
  OptimizerCheckpoint start = seat.start.value_or(OptimizerCheckpoint());
  archive(start, file, interval_ms);
  if (start.steps_done > 0) seat.start = std::move(start);
  seat.checkpoint_file = std::move(file);
  seat.checkpoint_interval = absl::Milliseconds(interval_ms);
}

void Transfer(auto& archive, RankOrder& order) {
  archive(order.parent_id, order.rank_count, order.gpus, order.course.seed,
          order.course.network_count, order.course.step_count, order.material_count, order.seats);
}

void Transfer(auto& archive, RankFailure& failure) { archive(failure.reason, failure.message); }

}  // namespace misa

#endif  // MISA_COMMON_TORCH_RANK_FILES_H_
