#include "services/story/checker/coordinates.h"

#include <string>

#include "absl/base/no_destructor.h"
#include "absl/strings/str_replace.h"
#include "re2/re2.h"

namespace misa::story::checker {
namespace {

// The fewer decimals a number has, the more must show that it is no weight or distance.
std::string CoordinatesPattern() {
  return absl::StrReplaceAll(
      R"(((?:<minus>|\b)(?:)"
      R"(\d{1,3}[.,]\d{4,}\D{1,24}\d{1,3}[.,]\d{4,}|)"                   // 43,2167 by 123,3417
      R"(\d{1,3}\.\d{3,}<joiner>+<minus>?\d{1,3}\.\d{3,}|)"              // 43.217 and 123.342
      R"(\d{1,2},\d{3}[;/]?\s<minus>\d{1,3},\d{3}|)"                     // 46,267 -123,400
      R"(\d{1,3}\.\d{2,}(?:°[,;/\s]*|[,;/\s]+<minus>)\d{1,3}\.\d{2,}|)"  // 43.22, -123.34
      R"(\d{1,3}[.,]\d{2,}\s*(?:[°º]?\s*[NSEW]|)"                        // 43.22 N
      R"((?:[°º]|degrees)\s*(?i:north|south|east|west))\b|)"             // 43.22 degrees north
      R"([NS]\s?(?:\d{1,2}[°º\s]+)?\d{1,2}[.,]\d{2,}|)"                  // N43 13.002
      R"((?i:lat|latitude|lon|longitude)\W{1,4}\d{1,3}[.,]\d{2,}|)"
      R"(\d{1,3}\s*(?:[°º˚]|deg(?:rees)?,?)\s*\d{1,2}(?:[.,]\d+)?\s*(?:['′‘’´]|min|[NSEW]\b)|)"
      R"(\d{1,3} \d\d \d\d(?:\.\d+)? ?[NSEW]\b|)"              // 43 13 00 N
      R"(<angle>\D{0,3}[NS]\W{0,3}<angle>\D{0,3}[EW]\b|)"      // 43:13:00N 123:20:30W
      R"([NS]\s?<angle>\W{0,4}[EW]\s?<angle>|)"                // N43 13 00 W123 20 30
      R"(<spaced angle>\W{1,4}<spaced angle>|)"                // 43°13.002 -123°20.503
      R"(\d{1,2} \d\d \d\d,? <minus>\d{1,3} \d\d \d\d|)"       // 43 13 00, -123 20 30
      R"(\d{4,6}(?:\.\d+)?,?\s?[NS]\W{0,2}\d{5,7}(?:\.\d+)?)"  // 431300N 1232030W
      R"()))",
      {{"<minus>", "[-−–]"},
       {"<joiner>", R"((?i:[°º,;/=+\snsxy]|north|south|east|west|and|by|of|lon|long|longitude))"},
       {"<angle>", R"(\d{1,3}(?:[^\d.,]{1,2}\d{1,2}){1,2}(?:[.,]\d+)?)"},
       {"<spaced angle>", R"(\d{1,3}[°º ]\d{1,2}\.\d{3,})"}});
}

}  // namespace

std::string_view FindCoordinates(std::string_view text) {
  static const absl::NoDestructor<RE2> coordinates(CoordinatesPattern());
  std::string_view found;
  return RE2::PartialMatch(text, *coordinates, &found) ? found : std::string_view();
}

bool HoldsCoordinates(const v1::EventPassage& passage) {
  return !FindCoordinates(passage.text()).empty() || !FindCoordinates(passage.title()).empty() ||
         !FindCoordinates(passage.context().source()).empty();
}

}  // namespace misa::story::checker
