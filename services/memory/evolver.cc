#include "services/memory/evolver.h"

#include <algorithm>
#include <functional>
#include <iterator>

#include "absl/strings/str_cat.h"

namespace misa::memory {
namespace {

using automaton::Evolved;
using automaton::Frame;
using Frames = absl::Span<Frame>;

constexpr int kMaxFrameCount = 2048;  // In base64 they fit the limit of a message.

// Joining costs a copy, which a request that is a good batch by itself would not win back.
constexpr size_t kMostFramesToJoin = 255;

std::vector<absl::StatusOr<Evolved>> EvolveBatch(const automaton::Engine& engine,
                                                 const std::vector<Frames>& requests) {
  const auto joins = [](Frames frames) { return frames.size() <= kMostFramesToJoin; };
  std::vector<Frame> joined;
  for (const Frames frames : requests) {
    if (joins(frames)) joined.insert(joined.end(), frames.begin(), frames.end());
  }
  const absl::StatusOr<Evolved> together =
      joined.empty() ? Evolved() : engine.Evolve(absl::MakeSpan(joined));
  std::vector<absl::StatusOr<Evolved>> results;
  size_t first = 0;
  for (const Frames frames : requests) {
    if (!joins(frames)) {
      results.push_back(engine.Evolve(frames));
    } else if (!together.ok()) {
      results.emplace_back(together.status());
    } else {
      std::copy_n(&joined[first], frames.size(), frames.begin());
      const auto outcomes = together->outcomes.begin() + first;
      results.emplace_back(Evolved{{outcomes, outcomes + frames.size()}, together->backend});
      first += frames.size();
    }
  }
  return results;
}

absl::StatusOr<std::vector<Frame>> ReadFrames(const v1::EvolveFramesRequest& request) {
  const int count = request.frames_size() + request.texts_size();
  if (count == 0) return InvalidArgument("NO_FRAMES", "Give at least one of frames and texts.");
  if (count > kMaxFrameCount) {
    return InvalidArgument(
        "BATCH_TOO_LARGE",
        absl::StrCat("The request has ", count, " frames and texts, but may have ", kMaxFrameCount,
                     ". Send them in several."));
  }
  std::vector<Frame> frames;
  frames.reserve(count);
  for (int i = 0; i < request.frames_size(); ++i) {
    ABSL_RETURN_IF_ERROR(automaton::ParseFrame(request.frames(i), i, frames.emplace_back()));
  }
  std::ranges::transform(request.texts(), std::back_inserter(frames), automaton::FrameOfKey);
  return frames;
}

v1::Attractor::State ToProto(automaton::State state) {
  switch (state) {
    case automaton::State::kConverged:
      return v1::Attractor::STATE_CONVERGED;
    case automaton::State::kOscillating:
      return v1::Attractor::STATE_OSCILLATING;
    case automaton::State::kChaotic:
      break;
  }
  return v1::Attractor::STATE_CHAOTIC;
}

}  // namespace

// One worker, since the engine spreads a batch over its own threads.
Evolver::Evolver(const automaton::Engine& engine)
    : batcher_({.worker_count = 1}, std::bind_front(EvolveBatch, std::cref(engine))) {}

absl::StatusOr<v1::EvolveFramesResponse> Evolver::EvolveFrames(
    const rpc::Call& call, const v1::EvolveFramesRequest& request) const {
  ABSL_ASSIGN_OR_RETURN(std::vector<Frame> frames, ReadFrames(request));
  ABSL_ASSIGN_OR_RETURN(
      const Evolved evolved,
      batcher_.Submit(absl::MakeSpan(frames), [&call] { return call.Check(); }).get());
  v1::EvolveFramesResponse response;
  response.set_backend(evolved.backend);
  for (size_t i = 0; i < frames.size(); ++i) {
    v1::Attractor& result = *response.add_results();
    result.set_frame(automaton::BytesOf(frames[i]));
    result.set_tick_count(evolved.outcomes[i].tick_count);
    result.set_state(ToProto(evolved.outcomes[i].state));
  }
  return response;
}

}  // namespace misa::memory
