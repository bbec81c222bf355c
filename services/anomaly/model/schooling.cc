#include "services/anomaly/model/schooling.h"

namespace misa::anomaly {

Syllabus PlainSyllabus(absl::Span<const Track> tracks) {
  constexpr double kSiteKm = 50;
  Syllabus syllabus;
  for (const Track& track : tracks) {
    DayLog log;
    for (const Fix& fix : track.fixes) {
      if (log.Observe(fix, kSiteKm) && log.window()) syllabus.others.push_back(*log.window());
    }
  }
  return syllabus;
}

absl::StatusOr<std::vector<Learned>> LearnAutoencoders(absl::Span<const Syllabus> syllabuses,
                                                       const TrainingOptions& options,
                                                       const Progress& progress) {
  Course course{.seed = options.seed,
                .network_count = static_cast<int>(syllabuses.size()),
                .step_count = options.step_count};
  for (const Syllabus& syllabus : syllabuses) {
    course.Add<Window>(syllabus.others);
    course.Add<Window>(syllabus.journeys);
  }
  return RunCourse(TeachAutoencoder, course, options.device, options.thread_count, options.venue,
                   progress);
}

absl::StatusOr<Learned> TeachAutoencoder(const Course& course, int index, const Seat& seat) {
  return Autoencoder::Learn({course.Get<Window>(2 * index), course.Get<Window>(2 * index + 1)},
                            {course.seed + index, course.step_count}, seat);
}

}  // namespace misa::anomaly
