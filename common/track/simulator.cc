#include "common/track/simulator.h"

#include <algorithm>
#include <cmath>
#include <random>

#include "absl/strings/str_format.h"
#include "absl/time/civil_time.h"

namespace misa {
namespace {

constexpr double kSiteSpreadKm = 120;
constexpr double kHomeRangeKm = 6;
constexpr double kTravelSpeedKmh = 28;
constexpr double kArrivalKm = 25;
constexpr double kGroundedChance = 0.2;
constexpr double kMissedFixChance = 0.05;
constexpr double kDailyOutageChance = 0.004;
constexpr float kFixErrorM = 15;
constexpr int kAutumnDay = 238;
constexpr int kSpringDay = 62;

// One bird and its tag.
class Bird {
 public:
  Bird(const SimulationOptions& options, int index)
      : random_(options.seed * 1000003 + index),
        migrates_(index < options.animal_count - options.resident_count),
        habit_days_(Normal(8)) {
    for (const geo::LatLng site : options.flyway) {
      sites_.push_back(Scatter(geo::ToVector(site), kSiteSpreadKm));
    }
    place_ = sites_.front();
  }

  // Lives through the `interval` that ends at `time`, and adds a fix if the tag takes one.
  void Live(absl::Time time, absl::Duration interval, std::vector<Fix>& fixes) {
    const absl::CivilDay today = absl::ToCivilDay(time, absl::UTCTimeZone());
    if (today != today_) BeginDay(today);
    Move(time, absl::ToDoubleHours(interval));
    if (silent_days_ > 0 || Chance(kMissedFixChance)) return;
    fixes.push_back({time, geo::ToLatLng(Scatter(place_, kFixErrorM / 1000)), kFixErrorM});
  }

 private:
  void BeginDay(absl::CivilDay today) {
    if (today.year() != today_.year()) delay_days_ = habit_days_ + Normal(4);
    today_ = today;
    grounded_ = Chance(kGroundedChance);
    rest_days_ = std::max(0, rest_days_ - 1);
    silent_days_ = Chance(kDailyOutageChance) ? Between(2, 9) : std::max(0, silent_days_ - 1);

    const double day = absl::GetYearDay(today) - delay_days_;
    const int goal = migrates_ && (day >= kAutumnDay || day < kSpringDay) ? sites_.size() - 1 : 0;
    if (!travelling_ && rest_days_ == 0 && site_ != goal) {
      site_ += goal > site_ ? 1 : -1;
      travelling_ = true;
    }
  }

  void Move(absl::Time time, double hours) {
    const geo::Vector site = sites_[site_];
    if (!travelling_) {
      // An Ornstein-Uhlenbeck walk, which stays in a home range whatever the fix rate.
      const double memory = std::exp(-hours / 24);
      place_ = Scatter(geo::Interpolate(site, place_, memory),
                       kHomeRangeKm * std::sqrt(1 - memory * memory));
      return;
    }
    const double remaining_km = geo::DistanceKm(place_, site);
    if (remaining_km < kArrivalKm) {
      travelling_ = false;
      rest_days_ = Between(0, 5);
    } else if (!grounded_) {
      const double step_km = std::min(remaining_km, kTravelSpeedKmh * FlyingHours(time, hours));
      place_ = Scatter(geo::Interpolate(place_, site, step_km / remaining_km), step_km / 5);
    }
  }

  // Thermals last from 9 to 17 in solar time.
  double FlyingHours(absl::Time end, double hours) const {
    const auto flown_by = [](double hour) {
      return 8 * std::floor(hour / 24) + std::clamp(std::fmod(hour, 24) - 9, 0.0, 8.0);
    };
    const double solar_hour =
        absl::ToDoubleHours(end - absl::UnixEpoch()) + geo::ToLatLng(place_).longitude / 15;
    return flown_by(solar_hour) - flown_by(solar_hour - hours);
  }

  geo::Vector Scatter(geo::Vector place, double spread_km) {
    return geo::LocalFrame(place).Unproject({Normal(spread_km), Normal(spread_km)});
  }
  double Normal(double spread) { return spread * std::normal_distribution<>()(random_); }
  bool Chance(double chance) { return std::bernoulli_distribution(chance)(random_); }
  int Between(int low, int high) { return std::uniform_int_distribution<>(low, high)(random_); }

  std::mt19937_64 random_;
  const bool migrates_;
  const double habit_days_;  // How much later than the population it usually leaves.
  std::vector<geo::Vector> sites_;

  geo::Vector place_;
  absl::CivilDay today_;
  double delay_days_ = 0;  // How much later it leaves this year.
  int site_ = 0;           // The site that it is at, or bound for.
  bool travelling_ = false;
  bool grounded_ = false;
  int rest_days_ = 0;
  int silent_days_ = 0;
};

}  // namespace

std::vector<Track> SimulateMigrations(const SimulationOptions& options) {
  const absl::Time end = options.start + absl::Hours(24) * options.day_count;
  std::vector<Track> tracks(options.animal_count);
  for (int index = 0; index < options.animal_count; ++index) {
    tracks[index].animal = absl::StrFormat("sim-%02d", index + 1);
    Bird bird(options, index);
    for (absl::Time time = options.start; time < end; time += options.fix_interval) {
      bird.Live(time, options.fix_interval, tracks[index].fixes);
    }
  }
  return tracks;
}

}  // namespace misa
