#include "services/memory/roster.h"

#include "absl/strings/str_cat.h"

#include "misa/v1/ingestion.pb.h"

namespace misa::memory {

absl::Status NoSuchAnimal(std::string_view study, std::string_view animal) {
  return NotFound("ANIMAL_NOT_FOUND",
                  absl::StrCat("The study \"", study, "\" has no animal \"", animal,
                               "\". `misa animals` lists those that it has."));
}

absl::StatusOr<std::string> Roster::UidOf(const std::string& id) {
  if (id.empty()) return "";
  ABSL_RETURN_IF_ERROR(Load());
  const auto found = uids_.find(id);
  if (found == uids_.end()) return NoSuchAnimal(study_, id);
  return found->second;
}

absl::StatusOr<std::optional<std::string>> Roster::IdOf(const std::string& uid) {
  if (uid.empty()) return std::string();
  ABSL_RETURN_IF_ERROR(Load());
  const auto found = ids_.find(uid);
  if (found == ids_.end()) return std::nullopt;
  return found->second;
}

absl::Status Roster::Load() {
  if (is_loaded_) return absl::OkStatus();
  v1::ListAnimalsRequest request;
  request.set_study(study_);
  ABSL_ASSIGN_OR_RETURN(const auto all,
                        ingestion_.ListAll<v1::ListAnimalsResponse>(call_, request));
  for (const v1::Animal& animal : all.animals()) {
    uids_[animal.id()] = animal.uid();
    ids_[animal.uid()] = animal.id();
  }
  is_loaded_ = true;
  return absl::OkStatus();
}

}  // namespace misa::memory
