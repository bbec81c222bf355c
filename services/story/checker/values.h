// Whether each number, date, name and direction in a sentence is one of its facts'.

#ifndef MISA_SERVICES_STORY_CHECKER_VALUES_H_
#define MISA_SERVICES_STORY_CHECKER_VALUES_H_

#include <vector>

#include "misa/v1/facts.pb.h"
#include "services/story/checker/known_fact.h"
#include "services/story/checker/reading.h"

namespace misa::story::checker {

struct Source {
  const KnownFact* fact;
  const KnownValue* value;
};

// A mention, and the values of cited facts that it may stand for.
struct Support {
  const Mention* mention;
  std::vector<Source> sources;

  bool RestsOn(const KnownFact* fact) const;
};

// Whether one could be mistaken for the other: two dates, two names, two lengths.
bool AreOfAKind(const Value& a, const Value& b);

bool StandsFor(const Mention& said, const KnownValue& known);

// Returns the mentions that have support, and objects to the others.
std::vector<Support> FindSupport(const Reading& reading, const Citations& cited,
                                 std::vector<v1::Objection>& objections);

}  // namespace misa::story::checker

#endif  // MISA_SERVICES_STORY_CHECKER_VALUES_H_
