// Stores which studies follow Movebank, and how far each has come, within the caller's transaction.
// All of it goes when its study is deleted.

#ifndef MISA_SERVICES_INGESTION_MOVEBANK_LINKS_H_
#define MISA_SERVICES_INGESTION_MOVEBANK_LINKS_H_

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/time/time.h"

#include "common/base/status.h"
#include "common/storage/database.h"
#include "misa/v1/movebank.pb.h"
#include "services/ingestion/storage/catalog.h"

namespace misa::ingestion::movebank {

struct Link {
  std::string study_id;
  v1::MovebankLink record;
  // Whatever Movebank changed before this is stored, but for animals that are due to be pulled.
  absl::Time changes_until;
};

// An animal that a sync has brought into the study, under its name in Movebank.
struct KnownAnimal {
  int64_t individual_id = 0;
  std::string outfit;  // As in Individual, when it was last pulled whole.
  absl::Time pull_time = absl::UnixEpoch();
};

namespace links {

absl::Status Migrate(storage::Database& database);

absl::StatusOr<std::optional<Link>> Find(Sql& sql, std::string_view study_id);
absl::StatusOr<std::optional<Link>> FindByMovebankId(Sql& sql, int64_t movebank_id);

// By the study's name. Fails with STUDY_NOT_FOUND or MOVEBANK_NOT_LINKED.
absl::StatusOr<Link> Get(Sql& sql, std::string_view study);

// By their studies' names.
absl::StatusOr<std::vector<Link>> List(Sql& sql, const Page& page);

// The link whose `next_sync_time` passed first, if any has.
absl::StatusOr<std::optional<Link>> FindDue(Sql& sql, absl::Time now);

// Whether the link still exists, and its study still has that name. Cheap.
absl::StatusOr<bool> Holds(Sql& sql, const Link& link);

absl::Status Save(Sql& sql, const Link& link);

// Lets `change` work on what is stored of a link now. Does nothing if that is gone.
absl::Status Update(Sql& sql, const Link& link, absl::FunctionRef<void(Link&)> change);

absl::Status Delete(Sql& sql, std::string_view study_id);

absl::StatusOr<std::map<std::string, KnownAnimal>> ListAnimals(Sql& sql, std::string_view study_id);
absl::Status SaveAnimal(Sql& sql, std::string_view study_id, std::string_view name,
                        const KnownAnimal& animal);

// Makes every animal due to be pulled whole.
absl::Status ForgetPulls(Sql& sql, std::string_view study_id);

// The end of the last pause that Movebank asked for, if any.
absl::StatusOr<absl::Time> QuietUntil(Sql& sql);
absl::Status KeepQuietUntil(Sql& sql, absl::Time end);

}  // namespace links

}  // namespace misa::ingestion::movebank

#endif  // MISA_SERVICES_INGESTION_MOVEBANK_LINKS_H_
