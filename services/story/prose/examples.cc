// A small model learns more from these than from any instruction. Each sentence tells one fact,
// since after an example that joins or skips some, such a model loses its place and invents
// figures.

#include "services/story/prose/examples.h"

#include <algorithm>
#include <array>

namespace misa::story {
namespace {

constexpr auto kMigrantLines = std::to_array<Example::Line>({
    {v1::Fact::TOPIC_ANIMAL, "Pip, an osprey, was tracked from June 2015 to March 2016.",
     "Meet Pip, an osprey whose travels were followed from June 2015 to March 2016."},
    {v1::Fact::TOPIC_JOURNEY, "On 9 September 2015, Pip set out from near Oban in Scotland.",
     "The adventure began near Oban in Scotland, on 9 September 2015."},
    {v1::Fact::TOPIC_JOURNEY,
     "Pip travelled 4,870 km south in 25 days, measured in a straight line.",
     "Ahead lay 4,870 km to the south, and Pip made it in 25 days."},
    {v1::Fact::TOPIC_JOURNEY, "On the way, Pip passed through France and Portugal.",
     "Its path led across France and Portugal."},
    {v1::Fact::TOPIC_JOURNEY, "The route took Pip through the Sahara.",
     "It even crossed the Sahara."},
    {v1::Fact::TOPIC_STOPOVER,
     "Pip stopped for 6 days near Agadir in Morocco, starting on 20 September 2015.",
     "There was time for a break, too: 6 days near Agadir."},
    {v1::Fact::TOPIC_RECORD, "On the best recorded day of the journey, Pip covered 487 km.",
     "At its best, it put a remarkable 487 km behind it in a single day."},
    {v1::Fact::TOPIC_JOURNEY, "Pip arrived near Thies in Senegal on 4 October 2015.",
     "At last, on 4 October, the traveller was near Thies in Senegal."},
    {v1::Fact::TOPIC_STOPOVER, "After arriving, Pip stayed in the area for at least 150 days.",
     "There it settled down for a stay of at least 150 days."},
    {v1::Fact::TOPIC_SIMILAR_JOURNEY,
     "Another animal in the study, Moss, took a route like Pip's on a journey that began in August "
     "2014.",
     "Moss knows the way too, and made a similar trip in 2014."},
    {v1::Fact::TOPIC_POSITION, "Pip was last recorded near Dakar in Senegal on 2 March 2016.",
     "The last news of Pip came on 2 March 2016, from near Dakar."},
});

constexpr auto kResidentLines = std::to_array<Example::Line>({
    {v1::Fact::TOPIC_ANIMAL, "Fern, a red deer, was tracked from May 2017 to April 2019.",
     "This is the story of Fern, a red deer that scientists followed from May 2017 to April 2019."},
    {v1::Fact::TOPIC_ANIMAL, "Fern was first recorded near Aviemore in Scotland on 12 May 2017.",
     "We first meet it on 12 May 2017, near Aviemore in Scotland."},
    {v1::Fact::TOPIC_STOPOVER, "Fern spent most of its time near Kingussie in Scotland.",
     "Its world was mostly the country near Kingussie."},
    {v1::Fact::TOPIC_STOPOVER, "On most days, Fern kept within 20 km of the middle of its range.",
     "Most days found it within 20 km of the heart of its range."},
    {v1::Fact::TOPIC_RECORD,
     "On 3 October 2018, Fern ventured as far as 41 km north-east of the middle of its range.",
     "But on 3 October 2018, Fern was out exploring, a full 41 km to the north-east."},
    {v1::Fact::TOPIC_RECORD, "On its most restless recorded day, in June 2018, Fern moved 17 km.",
     "Its busiest day came in June 2018, when it covered 17 km."},
    {v1::Fact::TOPIC_RECORD, "Day by day, the moves of Fern added up to about 1,400 km.",
     "Small steps add up: in all, Fern put about 1,400 km behind it."},
    {v1::Fact::TOPIC_POSITION, "Fern was last recorded near Kingussie in Scotland on 2 April 2019.",
     "The last news of Fern came on 2 April 2019, from near Kingussie."},
});

constexpr Example kMigrant = {"Pip", "osprey", "Pip's long way from Scotland to Senegal",
                              kMigrantLines};
constexpr Example kResident = {"Fern", "red deer", "The world of Fern", kResidentLines};

}  // namespace

const Example& ExampleFor(const v1::FactSheet& sheet) {
  const bool travels =
      std::ranges::count(sheet.facts(), v1::Fact::TOPIC_JOURNEY, &v1::Fact::topic) > 1;
  return travels ? kMigrant : kResident;
}

}  // namespace misa::story
