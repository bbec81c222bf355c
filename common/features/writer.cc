#include "common/features/writer.h"

#include <algorithm>
#include <array>
#include <charconv>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"

#include "common/rpc/convert.h"

namespace misa::features {
namespace {

constexpr size_t kUsualPieceBytes = 256 << 10;
constexpr size_t kMaxPieceBytes = 16 << 20;

void AppendNumber(double number, std::string& text) {
  std::array<char, 32> digits;
  text.append(digits.data(), std::to_chars(digits.begin(), digits.end(), number).ptr);
}

}  // namespace

Credits CreditsOf(const std::string& study, const std::string& citation, const std::string& license,
                  bool simulated) {
  Credits credits = {{"study", study},
                     {"citation", citation},
                     {"license", license},
                     {"simulated", simulated ? "true" : ""}};
  std::erase_if(credits, [](const auto& credit) { return credit.second.empty(); });
  return credits;
}

std::string ToLines(const Credits& credits) {
  return absl::StrJoin(credits, "\n", absl::PairFormatter(": "));
}

Layout Layout::Of(const v1::FeatureTable& table) {
  return {.name = table.name(),
          .columns = {table.columns().begin(), table.columns().end()},
          .only_points = std::ranges::all_of(table.features(), &v1::Feature::has_point)};
}

std::vector<std::string> DistinctNames(const Layout& layout,
                                       absl::Span<const std::string_view> reserved) {
  absl::flat_hash_set<std::string> taken;
  for (const std::string_view name : reserved) taken.insert(absl::AsciiStrToLower(name));
  std::vector<std::string> names;
  names.reserve(layout.columns.size());
  for (const v1::FeatureColumn& column : layout.columns) {
    std::string name = column.name();
    for (int copy = 2; !taken.insert(absl::AsciiStrToLower(name)).second; ++copy) {
      name = absl::StrCat(column.name(), "-", copy);
    }
    names.push_back(std::move(name));
  }
  return names;
}

absl::Status Output::SendIfFull() {
  return bytes_.size() < kUsualPieceBytes ? absl::OkStatus() : SendAll();
}

absl::Status Output::SendAll() {
  for (size_t start = 0; start < bytes_.size(); start += kMaxPieceBytes) {
    ABSL_RETURN_IF_ERROR(send_(std::string_view(bytes_).substr(start, kMaxPieceBytes)));
  }
  bytes_.clear();
  return absl::OkStatus();
}

absl::Status Writer::WriteAll(const v1::FeatureTable& table) {
  for (const v1::Feature& feature : table.features()) ABSL_RETURN_IF_ERROR(Add(feature));
  return Finish();
}

void AppendValue(const v1::FeatureValue& cell, std::string& text) {
  switch (cell.value_case()) {
    case v1::FeatureValue::kText:
      text += cell.text();
      break;
    case v1::FeatureValue::kNumber:
      AppendNumber(cell.number(), text);
      break;
    case v1::FeatureValue::kInteger:
      absl::StrAppend(&text, cell.integer());
      break;
    case v1::FeatureValue::kTruth:
      text += cell.truth() ? "true" : "false";
      break;
    case v1::FeatureValue::kTime:
      text +=
          absl::FormatTime("%E4Y-%m-%dT%H:%M:%E3SZ", rpc::ToTime(cell.time()), absl::UTCTimeZone());
      break;
    case v1::FeatureValue::VALUE_NOT_SET:
      break;
  }
}

void AppendPlaces(const geo::Line& places, std::string_view within, std::string_view between,
                  std::string& text) {
  std::string_view separator;
  for (const geo::LatLng place : places) {
    AppendNumber(place.longitude, text += std::exchange(separator, between));
    AppendNumber(place.latitude, text += within);
  }
}

}  // namespace misa::features
