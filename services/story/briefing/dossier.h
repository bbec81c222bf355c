// What a briefing rests on.

#ifndef MISA_SERVICES_STORY_BRIEFING_DOSSIER_H_
#define MISA_SERVICES_STORY_BRIEFING_DOSSIER_H_

#include <optional>
#include <vector>

#include "absl/time/time.h"

#include "common/track/seasons.h"
#include "common/track/track.h"
#include "misa/v1/alerts.pb.h"
#include "misa/v1/catalog.pb.h"

namespace misa::story {

// All that was known of one animal at the briefing's time.
struct Dossier {
  v1::Animal animal;
  // At least one. They reach back further from the last than a residence lasts.
  std::vector<Fix> recent_fixes;
  std::vector<Season> seasons;               // Empty for an animal that is no longer tracked.
  std::optional<absl::Time> deployment_end;  // Once all its deployments have ended.
  std::optional<v1::Alert> fate;             // The alert that has its final fate.
  std::vector<v1::Alert> open_alerts;        // With any review.
};

}  // namespace misa::story

#endif  // MISA_SERVICES_STORY_BRIEFING_DOSSIER_H_
