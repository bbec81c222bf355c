// A fact as the checker holds it.

#ifndef MISA_SERVICES_STORY_CHECKER_KNOWN_FACT_H_
#define MISA_SERVICES_STORY_CHECKER_KNOWN_FACT_H_

#include <string>
#include <string_view>
#include <vector>

#include "absl/container/flat_hash_set.h"

#include "misa/v1/facts.pb.h"
#include "services/story/checker/reading.h"
#include "services/story/checker/tokens.h"

namespace misa::story::checker {

using Meanings = absl::flat_hash_set<std::string>;
using Role = v1::FactValue::Role;

struct KnownValue {
  Mention mention;
  Role role = v1::FactValue::ROLE_UNSPECIFIED;
  Meanings phrase_meanings;  // Of the words around it.
  Meanings clause_meanings;
  bool from_passage = false;
};

struct KnownFact {
  KnownFact(const v1::Fact& fact, const Tokenizer& tokenizer);

  std::string id;
  v1::Fact::Topic topic;
  bool forecast;
  Reading statement;
  std::vector<Reading> passage;  // By sentence.
  std::vector<KnownValue> values;
  Meanings statement_meanings;  // Also of the words within names.
  Meanings meanings;            // The same with the passage's.
};

using Citations = std::vector<const KnownFact*>;

// The role that a cue gives, if any.
Role RoleOf(Cue cue);

v1::Objection Object(v1::Objection::Kind kind, std::string_view words, std::string_view complaint);

}  // namespace misa::story::checker

#endif  // MISA_SERVICES_STORY_CHECKER_KNOWN_FACT_H_
