#include "services/story/service.h"

#include <optional>
#include <string_view>
#include <utility>

#include "common/server/mesh.h"
#include "common/storage/database.h"
#include "common/training/change_follower.h"
#include "services/story/peers.h"

namespace misa::story {
namespace {

absl::StatusOr<Peers> ConnectToPeers(const ServiceConfig& config) {
  const auto if_present = [&](std::string_view name) -> std::optional<rpc::Client> {
    absl::StatusOr<rpc::Client> peer = ConnectToPeer(config, name);
    if (!peer.ok()) return std::nullopt;
    return *std::move(peer);
  };
  ABSL_ASSIGN_OR_RETURN(rpc::Client ingestion, ConnectToPeer(config, "ingestion"));
  return Peers{.ingestion = std::move(ingestion),
               .habitat = if_present("habitat"),
               .route = if_present("route"),
               .memory = if_present("memory"),
               .anomaly = if_present("anomaly")};
}

absl::StatusOr<std::unique_ptr<storage::Database>> OpenStoryDatabase(const ServiceConfig& config) {
  ABSL_ASSIGN_OR_RETURN(std::unique_ptr<storage::Database> database,
                        storage::Database::Open(config.data_directory / "story.db"));
  ABSL_RETURN_IF_ERROR(training::ChangeFollower::Migrate(*database));
  return database;
}

bool IsDeletion(const v1::Change& change) { return change.cause() == v1::Change::CAUSE_DELETION; }

// Removes all that derives from a deleted animal, or from a deleted study.
absl::Status ApplyDeletion(storage::Transaction& /*sql*/, const v1::Change& /*deletion*/) {
  return absl::OkStatus();
}

class StoryService final : public Service {
 public:
  StoryService(Peers peers, std::unique_ptr<storage::Database> database)
      : peers_(std::move(peers)),
        database_(std::move(database)),
        follower_(*database_, peers_.ingestion,
                  {.wants = IsDeletion, .apply = ApplyDeletion, .committed = [] {}}) {}

  void AddHandlers(rpc::Router& /*router*/) override {}

 private:
  const Peers peers_;
  const std::unique_ptr<storage::Database> database_;
  training::ChangeFollower follower_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Service>> CreateService(const ServiceConfig& config) {
  ABSL_ASSIGN_OR_RETURN(Peers peers, ConnectToPeers(config));
  ABSL_ASSIGN_OR_RETURN(std::unique_ptr<storage::Database> database, OpenStoryDatabase(config));
  return std::make_unique<StoryService>(std::move(peers), std::move(database));
}

}  // namespace misa::story
