#include "services/ingestion/movebank/credit.h"

#include <string>
#include <string_view>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"

#include "common/base/text.h"
#include "services/ingestion/rows/text.h"

namespace misa::ingestion::movebank {
namespace {

constexpr size_t kMaxCreditBytes = 64 << 10;

std::string Shortened(std::string_view text, size_t max_bytes) {
  constexpr std::string_view kPointer = "... (see Movebank for the rest)";
  if (text.size() <= max_bytes) return std::string(text);
  return absl::StrCat(Head(text, max_bytes - kPointer.size()), kPointer);
}

// "CC BY-NC" for CC_BY_NC, and then the owner's own terms.
std::string LicenseOf(const v1::MovebankStudy& study) {
  const std::string name = absl::StrReplaceAll(
      study.license_type(), {{"CC_0", "CC0"}, {"CC_", "CC "}, {"_", "-"}, {"CUSTOM", "Custom"}});
  const bool has_both = !name.empty() && !study.license_terms().empty();
  return absl::StrCat(name, has_both ? ". " : "", study.license_terms());
}

}  // namespace

absl::StatusOr<v1::MovebankStudy> FetchStudy(Client& client, const rpc::Call& call,
                                             int64_t movebank_id, Consent& consent) {
  const std::string id = absl::StrCat(movebank_id);
  ABSL_ASSIGN_OR_RETURN(const std::vector<Entity> studies,
                        client.FetchEntities(call, "entity_type=study&study_id=" + id, consent));
  for (const Entity& entity : studies) {
    if (CellOf(entity, "id") != id) continue;
    const auto text = [&](std::string_view column) {
      return Shortened(ToPlainText(CellOf(entity, column)), kMaxCreditBytes);
    };
    v1::MovebankStudy study;
    study.set_name(CellOf(entity, "name"));
    study.set_citation(text("citation"));
    study.set_license_type(text("license_type"));
    study.set_license_terms(text("license_terms"));
    return study;
  }
  return NotFound("MOVEBANK_STUDY_NOT_FOUND",
                  absl::StrCat("Movebank shows this login no study with the id ", id,
                               ". Use the \"Movebank ID\" of the study's details."));
}

void ApplyCredit(const v1::MovebankStudy& source, const v1::MovebankStudy& earlier,
                 StudyRecord& study) {
  if (source.citation() != earlier.citation()) {
    study.citation = Shortened(source.citation(), kMaxRemarkBytes);
  }
  if (const std::string license = LicenseOf(source); license != LicenseOf(earlier)) {
    study.license = Shortened(license, kMaxRemarkBytes);
  }
}

}  // namespace misa::ingestion::movebank
