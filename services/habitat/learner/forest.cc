#include "services/habitat/learner/forest.h"

#include <algorithm>
#include <optional>
#include <random>
#include <utility>

#include "common/base/archive.h"
#include "common/base/workload.h"
#include "services/habitat/learner/booster.h"
#include "services/habitat/learner/classes.h"

namespace misa::habitat {
namespace {

constexpr ArchiveFormat kForestFormat = {.magic = "MISAFRST",
                                         .version = 1,
                                         .reason = "MODEL",
                                         .name = "The habitat model",
                                         .remedy = "Train the model again."};

constexpr int kMemberCount = 20;
constexpr size_t kMaxRowsPerSide = 4000;
constexpr size_t kLeastRowsForGpu = 4000;
constexpr size_t kRowsPerTask = 2048;

// Draws one row of a side from each of `count` equal slices of its weight.
void DrawRows(const Examples& examples, const Conditions& encoded, absl::Span<const double> shares,
              bool used, size_t count, std::mt19937_64& random, Conditions& drawn) {
  std::uniform_real_distribution<double> within;
  size_t row = 0;
  size_t next = 0;
  double passed = 0;
  for (size_t slice = 0; slice < count; ++slice) {
    const double target = (slice + within(random)) / count;
    for (; passed <= target && next < shares.size(); ++next) {
      if (examples.used[next] != used) continue;
      row = next;
      passed += shares[row];
    }
    drawn.values.insert(drawn.values.end(), encoded.row(row).begin(), encoded.row(row).end());
  }
}

}  // namespace

struct Forest::State {
  using Prediction = absl::StatusOr<std::vector<float>> (Booster::*)(const Conditions&) const;

  absl::StatusOr<std::vector<float>> Mean(const Conditions& conditions, Prediction predict,
                                          size_t width) const {
    ABSL_ASSIGN_OR_RETURN(const Conditions encoded, classes.Encode(conditions));
    std::vector<float> means(encoded.row_count() * width);
    const int task_count = (encoded.row_count() + kRowsPerTask - 1) / kRowsPerTask;
    ABSL_RETURN_IF_ERROR(ForEachIndex(task_count, thread_count, [&](int task) -> absl::Status {
      const size_t size = kRowsPerTask * encoded.column_count();
      const auto values = absl::MakeConstSpan(encoded.values).subspan(task * size, size);
      const Conditions part = {encoded.categorical, {values.begin(), values.end()}};
      for (const std::optional<Booster>& member : members) {
        ABSL_ASSIGN_OR_RETURN(const std::vector<float> results, ((*member).*predict)(part));
        for (size_t i = 0; i < results.size(); ++i)
          means[task * kRowsPerTask * width + i] += results[i] / members.size();
      }
      return absl::OkStatus();
    }));
    return means;
  }

  Classes classes;
  std::vector<std::optional<Booster>> members;
  std::string device;
  int thread_count = 1;
};

absl::StatusOr<Forest> Forest::Fit(const Examples& examples, uint64_t seed,
                                   const Resources& resources, const Progress& progress) {
  ABSL_ASSIGN_OR_RETURN(const std::vector<double> shares, SharesOfSides(examples));
  State state = {.classes = Classes(examples.conditions, shares),
                 .thread_count = resources.thread_count};
  ABSL_ASSIGN_OR_RETURN(const Conditions encoded, state.classes.Encode(examples.conditions));
  const size_t count = std::min<size_t>(std::ranges::count(examples.used, true), kMaxRowsPerSide);
  std::vector<float> labels(count, 1);
  labels.resize(2 * count, 0);
  const std::string device = count >= kLeastRowsForGpu ? resources.device : "cpu";

  state.members.resize(kMemberCount);
  const auto fit = [&](int member) -> absl::Status {
    std::mt19937_64 random(seed * kMemberCount + member);
    Conditions drawn = {.categorical = encoded.categorical};
    for (const bool used : {true, false})
      DrawRows(examples, encoded, shares, used, count, random, drawn);
    ABSL_ASSIGN_OR_RETURN(state.members[member],
                          Booster::Fit(drawn, labels,
                                       {.device = device,
                                        .seed = static_cast<uint32_t>(random() >> 33),
                                        .round_count = 40,
                                        .depth = 5,
                                        .learning_rate = 0.05,
                                        .column_share = 0.25,
                                        .min_child_weight = 0.3}));
    return absl::OkStatus();
  };
  ABSL_RETURN_IF_ERROR(
      ForEachIndex(kMemberCount, resources.thread_count, progress, "growing trees", fit));
  ABSL_ASSIGN_OR_RETURN(state.device, state.members.front()->Device());
  return Forest(std::make_shared<const State>(std::move(state)));
}

absl::StatusOr<Forest> Forest::Parse(std::string_view bytes, const Resources& resources) {
  ABSL_ASSIGN_OR_RETURN(ArchiveReader reader, ArchiveReader::Open(bytes, kForestFormat));
  State state = {.thread_count = resources.thread_count};
  std::vector<std::string> members;
  reader(state.classes, state.device, members);
  ABSL_RETURN_IF_ERROR(reader.Finish());
  for (const std::string& member : members) {
    ABSL_ASSIGN_OR_RETURN(state.members.emplace_back(), Booster::Parse(member, "cpu"));
  }
  return Forest(std::make_shared<const State>(std::move(state)));
}

absl::StatusOr<std::string> Forest::Serialize() const {
  std::vector<std::string> members;
  for (const std::optional<Booster>& member : state_->members) {
    ABSL_ASSIGN_OR_RETURN(members.emplace_back(), member->Serialize());
  }
  ArchiveWriter writer;
  writer(state_->classes, state_->device, members);
  return writer.Seal(kForestFormat);
}

absl::StatusOr<std::vector<float>> Forest::Score(const Conditions& conditions) const {
  return state_->Mean(conditions, &Booster::Score, 1);
}

absl::StatusOr<std::vector<float>> Forest::Explain(const Conditions& conditions) const {
  return state_->Mean(conditions, &Booster::Explain, conditions.column_count() + 1);
}

const std::string& Forest::device() const { return state_->device; }

}  // namespace misa::habitat
