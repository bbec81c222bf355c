#include "services/story/places/outlines.h"

#include <string>

#include "absl/strings/str_cat.h"
#include "gtest/gtest.h"

namespace misa::story {
namespace {

Ring Rectangle(double south, double west, double north, double east) {
  return {{south, west}, {south, east}, {north, east}, {north, west}, {south, west}};
}

// "in 1 near 1 near 2"
std::string Contacts(const Outlines& outlines, geo::LatLng place, double radius_km) {
  std::string text;
  for (const Outlines::Contact& contact : outlines.Find(place, radius_km)) {
    if (contact.holds) absl::StrAppend(&text, text.empty() ? "" : " ", "in ", contact.shape);
    if (contact.outline_is_near) {
      absl::StrAppend(&text, text.empty() ? "" : " ", "near ", contact.shape);
    }
  }
  return text;
}

TEST(OutlinesTest, AHoleIsOutside) {
  Outlines outlines;
  outlines.Add(1, {Rectangle(0, 0, 10, 10), Rectangle(4, 4, 6, 6)});
  EXPECT_EQ(Contacts(outlines, {2, 5}, 10), "in 1");
  EXPECT_EQ(Contacts(outlines, {4, 2}, 10), "in 1");  // Level with two corners.
  EXPECT_EQ(Contacts(outlines, {5, 5}, 10), "");
  EXPECT_EQ(Contacts(outlines, {5, 4.05}, 10), "near 1");
}

TEST(OutlinesTest, ALongEdgeFollowsItsParallel) {
  Outlines outlines;
  outlines.Add(1, {Rectangle(49, -123, 60, -95)});  // The great circle runs 95 km further north.
  EXPECT_EQ(Contacts(outlines, {49.09, -109}, 9.9), "in 1");
  EXPECT_EQ(Contacts(outlines, {49.09, -109}, 10.1), "in 1 near 1");
}

TEST(OutlinesTest, TheCutAtTheDateLineIsNoOutline) {
  Outlines outlines;
  outlines.Add(1, {Rectangle(60, 170, 70, 180), Rectangle(60, -180, 70, -170)});
  for (const double longitude : {179.99, 180.0, -180.0, -179.99}) {
    EXPECT_EQ(Contacts(outlines, {65, longitude}, 50), "in 1") << longitude;
  }
}

TEST(OutlinesTest, NearnessReachesAcrossTheDateLineAndThePole) {
  Outlines outlines;
  outlines.Add(1, {Rectangle(-1, -179.95, 1, -179)});
  outlines.Add(2, {Rectangle(89, 0, 89.9, 10)});
  EXPECT_EQ(Contacts(outlines, {0, 179.95}, 12), "near 1");
  EXPECT_EQ(Contacts(outlines, {0, 179.95}, 11), "");
  EXPECT_EQ(Contacts(outlines, {89.9, -175}, 23), "near 2");
  EXPECT_EQ(Contacts(outlines, {89.9, -175}, 22), "");
}

TEST(OutlinesTest, ACapHoldsItsPole) {
  Outlines outlines;
  outlines.Add(1, {Rectangle(-90, -180, -70, 180)});
  outlines.Add(2, {Rectangle(70, -180, 90, 180)});
  EXPECT_EQ(Contacts(outlines, {-90, 0}, 100), "in 1");
  EXPECT_EQ(Contacts(outlines, {90, 180}, 100), "in 2");
}

}  // namespace
}  // namespace misa::story
