#include "services/gateway/public/public_side.h"

#include <chrono>
#include <utility>

#include "absl/time/clock.h"

#include "common/base/settings.h"

namespace misa::gateway {
namespace {

constexpr size_t kMaxCachedReplyBytes = 8 << 20;
constexpr std::chrono::milliseconds kTurnCheckInterval(100);

void CountPublicCall(const std::string& outcome) {
  metrics::Counter("misa_public_calls_total", "Calls in the public's name, by how they were met.",
                   {{"outcome", outcome}})
      .Increment();
}

absl::StatusOr<absl::Duration> SecondsSetting(const std::string& variable, absl::Duration fallback,
                                              int min_seconds) {
  ABSL_ASSIGN_OR_RETURN(
      const int seconds,
      NumberSetting(variable, static_cast<int>(absl::ToInt64Seconds(fallback)), min_seconds, 3600));
  return absl::Seconds(seconds);
}

}  // namespace

class PublicSide::Visit::Stream final : public rpc::ClientStream {
 public:
  Stream(Visit& visit, rpc::Call call, std::optional<std::string> key, StartCall start)
      : visit_(visit), call_(std::move(call)), key_(std::move(key)), start_(std::move(start)) {}

  ~Stream() override { EndTurn(); }

  absl::Status Write(std::string /*message*/) override {
    return status_ = absl::InternalError("A client stream cannot be open to the public.");
  }

  void CloseWrites(std::optional<std::string> last) override {
    if (status_.ok()) status_ = Begin(std::move(last));
    if (status_.ok()) CountPublicCall(cached_ != nullptr ? "hit" : "miss");
  }

  std::optional<std::string> Read() override {
    if (cached_ != nullptr) status_.Update(call_.Check());  // Otherwise the backend sees to it.
    if (!status_.ok()) return std::nullopt;
    if (cached_ != nullptr) {
      return read_count_ < cached_->size() ? std::optional((*cached_)[read_count_++])
                                           : std::nullopt;
    }
    std::optional<std::string> response = backend_->Read();
    EndTurn();  // From here on the client sets the pace, and a slow one must hold up no other.
    if (response) Record(*response);
    return response;
  }

  absl::Status Finish() override {
    if (!status_.ok() || cached_ != nullptr) return status_;
    ABSL_RETURN_IF_ERROR(backend_->Finish());
    if (key_) side_.cache_.Store(*key_, std::move(recorded_), generation_, absl::Now());
    return absl::OkStatus();
  }

 private:
  absl::Status Begin(std::optional<std::string> request) {
    // It looks again while it waits, since a crowd mostly asks for the same thing.
    while (!FindCached()) {
      if (turn_start_) {
        ABSL_ASSIGN_OR_RETURN(backend_, start_());
        backend_->CloseWrites(std::move(request));
        return absl::OkStatus();
      }
      ABSL_RETURN_IF_ERROR(call_.Check());
      if (side_.turns_.try_acquire_for(kTurnCheckInterval)) turn_start_ = absl::Now();
    }
    EndTurn();
    return absl::OkStatus();
  }

  bool FindCached() {
    if (key_) cached_ = side_.cache_.Find(*key_, absl::Now());
    return cached_ != nullptr;
  }

  void EndTurn() {
    if (!turn_start_) return;
    visit_.work_ += absl::Now() - *turn_start_;
    turn_start_.reset();
    side_.turns_.release();
  }

  void Record(const std::string& response) {
    recorded_bytes_ += response.size();
    if (recorded_bytes_ > kMaxCachedReplyBytes) {
      key_.reset();
      recorded_.clear();
    }
    if (key_) recorded_.push_back(response);
  }

  Visit& visit_;
  PublicSide& side_ = visit_.side_;
  const rpc::Call call_;
  std::optional<std::string> key_;
  const StartCall start_;
  const int64_t generation_ = side_.cache_.generation();
  absl::Status status_;
  std::optional<absl::Time> turn_start_;

  std::shared_ptr<const Reply> cached_;
  size_t read_count_ = 0;

  std::unique_ptr<rpc::ClientStream> backend_;
  Reply recorded_;
  size_t recorded_bytes_ = 0;
};

absl::StatusOr<PublicSide::Options> PublicSide::Options::FromEnvironment() {
  Options options;
  ABSL_ASSIGN_OR_RETURN(
      options.limits.calls_per_second,
      NumberSetting("MISA_PUBLIC_CALLS_PER_SECOND",
                    static_cast<int>(options.limits.calls_per_second), 1, 100'000));
  ABSL_ASSIGN_OR_RETURN(options.cache.life,
                        SecondsSetting("MISA_PUBLIC_CACHE_SECONDS", options.cache.life, 0));
  ABSL_ASSIGN_OR_RETURN(options.max_call_duration,
                        SecondsSetting("MISA_PUBLIC_CALL_SECONDS", options.max_call_duration, 1));
  return options;
}

PublicSide::PublicSide(const Options& options)
    : max_call_duration_(options.max_call_duration),
      limiter_(options.limits),
      cache_(options.cache),
      metrics_([this](metrics::Samples& samples) {
        samples.Add("misa_public_cache_bytes", "The size of the cache of public replies.", {},
                    static_cast<double>(cache_.size_bytes()));
      }) {}

absl::StatusOr<std::unique_ptr<PublicSide::Visit>> PublicSide::Admit(const std::string& client) {
  if (absl::Status entered = limiter_.Enter(client, absl::Now()); !entered.ok()) {
    CountPublicCall("limited");
    return entered;
  }
  return std::make_unique<Visit>(*this, client);
}

std::unique_ptr<rpc::ClientStream> PublicSide::Visit::Serve(rpc::Call call,
                                                            std::optional<std::string> key,
                                                            StartCall start) {
  return std::make_unique<Stream>(*this, std::move(call), std::move(key), std::move(start));
}

}  // namespace misa::gateway
